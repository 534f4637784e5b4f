package dev.penstock.connector.files.value;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.penstock.connector.files.value.TypedValue.Sort;
import dev.penstock.pipeline.FileFormat;
import dev.penstock.table.ColumnType;
import dev.penstock.table.ColumnType.Kind;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What all of one column's {@link TypedValue}s in one file are. */
public final class TypedColumn {
    /** As SQL Server's finest. */
    private static final int FRACTION_DIGITS = 7;

    private final Set<Sort> sorts = EnumSet.noneOf(Sort.class);
    private final Optional<Survey> texts;
    private boolean fitsBigint = true;
    private boolean hasValues;
    private int scale;

    /** @param format present where people type the values, so that a number or a date may have been saved as text */
    public TypedColumn(Optional<FileFormat> format) {
        this.texts = format.map(stated -> new Survey(List.of(Optional.empty()), stated, '\t', RememberedStyle.NONE));
    }

    public void see(TypedValue value) {
        if (value.isBlank()) {
            return;
        }
        hasValues = true;
        if (value.sort() != Sort.FAULT) {
            sorts.add(value.sort());
        }
        if (value.sort() == Sort.TEXT) {
            texts.ifPresent(survey -> survey.see(new String[] {value.text()}));
        }
        if (value.sort() == Sort.NUMBER) {
            scale = Math.max(scale, Numbers.scale(value.text()));
            fitsBigint = fitsBigint && scale == 0 && Numbers.fits(value.text(), Long.SIZE);
        }
    }

    public boolean hasValues() {
        return hasValues;
    }

    /** Whether it has numbers or dates, and nothing else. */
    public boolean isFigures() {
        return !sorts.isEmpty() && EnumSet.range(Sort.NUMBER, Sort.TIMESTAMPTZ).containsAll(sorts);
    }

    /** The narrowest type that loses nothing. A column of nothing but numbers saved as text is meant to be text. */
    public FileColumn infer(String name) {
        FileColumn typed = texts.filter(any -> sorts.contains(Sort.TEXT))
                .map(survey -> survey.infer(0, name, false))
                .orElse(FileColumn.blank(name));
        Kind kind = typed.type().kind();
        if (typed.type().isNumber() && sorts.equals(Set.of(Sort.TEXT, Sort.NUMBER))) {
            return new FileColumn(
                    name,
                    fitsBigint ? typed.type() : ColumnType.of(Kind.DECIMAL),
                    false,
                    Math.max(scale, typed.decimals()),
                    false);
        }
        if ((kind == Kind.DATE || kind == Kind.TIMESTAMP)
                && Set.of(Sort.TEXT, Sort.DATE, Sort.TIMESTAMP).containsAll(sorts)) {
            return sorts.contains(Sort.TIMESTAMP)
                    ? FileColumn.found(name, ColumnType.of(Kind.TIMESTAMP, FRACTION_DIGITS))
                    : typed;
        }
        if (sorts.isEmpty()) {
            return FileColumn.blank(name);
        }
        if (sorts.equals(Set.of(Sort.NUMBER))) {
            return new FileColumn(
                    name, fitsBigint ? ColumnType.BIGINT : ColumnType.of(Kind.DECIMAL), false, scale, false);
        }
        Sort sort = sorts.size() == 1 || sorts.contains(Sort.JSON) || sorts.equals(Set.of(Sort.DATE, Sort.TIMESTAMP))
                ? Collections.max(sorts)
                : Sort.TEXT;
        return FileColumn.found(
                name,
                switch (sort) {
                    case FLAG -> ColumnType.BOOLEAN;
                    case DATE -> ColumnType.of(Kind.DATE);
                    case TIME -> ColumnType.of(Kind.TIME, FRACTION_DIGITS);
                    case TIMESTAMP -> ColumnType.of(Kind.TIMESTAMP, FRACTION_DIGITS);
                    case TIMESTAMPTZ -> ColumnType.of(Kind.TIMESTAMPTZ, FRACTION_DIGITS);
                    case JSON -> ColumnType.of(Kind.JSON);
                    case TEXT, NUMBER, FAULT -> ColumnType.TEXT;
                });
    }

    /** A guess that whole numbers were all there would be gives way to the first that is none. */
    public FileColumn widen(FileColumn known) {
        FileColumn own = infer(known.name());
        return known.type().equals(ColumnType.BIGINT) && own.type().kind() == Kind.DECIMAL ? own : known;
    }

    /** Only a number or a date that the file has as text can be in doubt. */
    public Function<TypedValue, @Nullable String> reader(FileColumn column, FileFormat format) {
        Dates dates = new Dates(format.dateFormats());
        ValueReader spelled = texts.map(survey -> survey.reader(0, column))
                .orElseGet(() -> new ValueReader(
                        column,
                        format.decimal().orElse(null),
                        dates,
                        dates.statedOrder().orElse(null)));
        ValueReader others = new ValueReader(
                new FileColumn(column.name(), column.type(), true, column.decimals(), false),
                FileFormat.DecimalMark.POINT,
                new Dates(List.of()),
                null);
        return value -> {
            if (value.sort() == Sort.FAULT) {
                throw new BadValue(
                        value.text(),
                        "Correct the file, `exclude` the column, or list the value under `format: {null_values: [...]}`.");
            }
            if (column.type().kind() == Kind.JSON
                    && !column.declared()
                    && !EnumSet.of(Sort.JSON, Sort.NUMBER, Sort.FLAG).contains(value.sort())) {
                return new TextNode(value.text()).toString();
            }
            return (value.sort() == Sort.TEXT ? spelled : others).read(value.text());
        };
    }
}
