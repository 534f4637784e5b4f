package dev.penstock.connector.files;

import static java.util.Objects.requireNonNull;

import dev.penstock.connector.Cut;
import dev.penstock.connector.Landing;
import dev.penstock.connector.SourceTable;
import dev.penstock.contracts.Step;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The files as one listing found them. It closes and removes the {@code tables} that it is given. */
final class FilesCut implements Cut {
    private final List<SourceTable> planned;
    private final Map<String, TableFiles> tables;
    private final Map<String, FilesPosition.Table> reached = new LinkedHashMap<>();

    FilesCut(List<SourceTable> planned, Map<String, TableFiles> tables, FilesPosition stored) {
        this.planned = planned;
        this.tables = tables;
        reached.putAll(stored.filesOf());
    }

    @Override
    public Optional<Step> nextStep(Map<String, String> reread, Landing landing) {
        return planned.stream()
                .filter(table -> filesOf(table).owesStep(reread.containsKey(table.name())))
                .findFirst()
                .map(table -> () -> load(List.of(table), reread, landing));
    }

    @Override
    public String read(Map<String, String> reread, Landing landing) {
        return load(planned, reread, landing);
    }

    private String load(List<SourceTable> some, Map<String, String> reread, Landing landing) {
        for (SourceTable table : some) {
            reached.put(
                    table.name(), filesOf(table).load(table, Optional.ofNullable(reread.get(table.name())), landing));
        }
        return new FilesPosition(reached).toJson();
    }

    @Override
    public List<BigDecimal> totals(SourceTable table, List<String> columns) {
        return filesOf(table).totals(table, columns);
    }

    @Override
    public boolean isCurrent() {
        return tables.values().stream().allMatch(TableFiles::isCurrent);
    }

    @Override
    public boolean lacksInput() {
        return tables.values().stream().anyMatch(TableFiles::isMissing);
    }

    private TableFiles filesOf(SourceTable table) {
        return requireNonNull(tables.get(table.name()));
    }

    @Override
    public void close() {
        tables.values().forEach(TableFiles::close);
        tables.clear();
    }
}
