package dev.penstock.loader.run;

import dev.penstock.ledger.Progress;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Provenance;
import dev.penstock.loader.plan.NameRules;
import dev.penstock.pipeline.ModelSpec;
import dev.penstock.sql.OutsideReads;
import dev.penstock.sql.SqlTemplate;
import dev.penstock.sql.SqlText;
import dev.penstock.table.Column;
import dev.penstock.text.Digest;
import dev.penstock.text.Names;
import dev.penstock.text.Words;
import dev.penstock.warehouse.dialect.Dialect;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Evaluates a model in the warehouse, if anything that it reads may have changed. The same result makes no run. */
public record ModelBuild(RunDraft draft, Progress progress) {
    public void run(ModelSpec model, boolean reload) {
        String recipe =
                recipe(model.sql(), model.key(), table -> draft.find(table).orElseThrow());
        Optional<LoadedTable> built = draft.find(model.name())
                .filter(table -> !reload && table.recipe().equals(recipe));
        boolean readsClock = SqlText.readsClock(model.sql().text());
        Instant now = draft.records().now();
        if (built.isPresent()
                && !OutsideReads.in(model.sql().text())
                && (!readsClock || wasEvaluatedThisHour(model, now))) {
            return;
        }
        Dialect dialect = draft.raw().dialect();
        String query =
                model.sql().render(call -> draft.raw().table(ref(call).shape()).rowsAt(draft.id()), dialect::quote);
        List<Column> columns = dialect.tables().describe(draft.records().session(), query);
        List<String> names = columns.stream().map(Column::name).toList();
        new NameRules(dialect).requireColumns(model.name(), names, model.place());
        List<String> key = Names.resolveAll(model.key(), names, "column of " + model.name(), model.place());
        var definition =
                new RunDraft.Definition(draft.prepare(model.name(), columns, key), List.of(), List.of(), recipe);
        draft.expect(Map.of(model.name(), Provenance.ofModel(model.sql().text())));
        draft.commit(records -> draft.write(definition, null, writer -> writer.compare(query)));
        if (readsClock) {
            draft.commit(records -> {
                records.evaluations().save(model.name(), now);
                return now;
            });
        }
        LoadedTable result = draft.find(model.name()).orElseThrow();
        if (built.filter(before -> before.revision().equals(result.revision())).isEmpty()) {
            progress.report(model.name() + ": built, " + Words.count(result.rows(), "row"));
        }
    }

    private boolean wasEvaluatedThisHour(ModelSpec model, Instant now) {
        return draft.records()
                .evaluations()
                .of(model.name())
                .filter(then -> then.truncatedTo(ChronoUnit.HOURS).equals(now.truncatedTo(ChronoUnit.HOURS)))
                .isPresent();
    }

    /** @param key as it was typed */
    public static String recipe(SqlTemplate sql, List<String> key, Function<String, LoadedTable> tables) {
        List<String> parts = new ArrayList<>(List.of(sql.text(), Digest.of(key)));
        sql.calls().forEach(call -> parts.add(tables.apply(call.table()).revision()));
        return Digest.of(parts);
    }

    private LoadedTable ref(SqlTemplate.Call call) {
        return draft.find(call.table()).orElseThrow();
    }
}
