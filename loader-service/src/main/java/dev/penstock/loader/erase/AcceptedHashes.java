package dev.penstock.loader.erase;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.penstock.check.FailingRowsRule;
import dev.penstock.check.RunTables;
import dev.penstock.check.Scope;
import dev.penstock.evaluation.AcceptanceSql;
import dev.penstock.ledger.AcceptedRows;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.Decisions;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.manifest.Check;
import dev.penstock.loader.run.Scratch.Staged;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.QuarantineNames;
import dev.penstock.table.RunRows;
import dev.penstock.warehouse.dialect.Dialect;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Forgets the accepted rows that are no longer there, since their hashes were made from values that may be erased. */
record AcceptedHashes(Rewrite rewrite) {
    private static final List<Column> HASH = List.of(new Column("row_hash", ColumnType.of(ColumnType.Kind.BINARY, 32)));

    /** Comes after the rows have changed. */
    void forgetStale() {
        rewrite.records.decisions().all().stream()
                .filter(entry -> entry.state() == Decisions.State.DONE
                        && entry.decision().kind() == Decision.Kind.ACCEPT)
                .map(Decisions.Entry::decision)
                .collect(groupingBy(decision -> requireNonNull(decision.subject())))
                .forEach(this::forgetStale);
    }

    private void forgetStale(String name, List<Decision> acceptances) {
        Map<Long, Check> checks = new TreeMap<>();
        Stream.of(
                        rewrite.records.runs().published().map(Run::id).stream(),
                        rewrite.records.runs().newestSealed().map(Run::id).stream(),
                        acceptances.stream().map(decision -> requireNonNull(decision.run())))
                .flatMap(Function.identity())
                .forEach(run -> rewrite.runs.get(run).checks().stream()
                        .filter(check -> check.name().equals(name))
                        .forEach(check -> checks.put(run, check)));
        Set<String> touched = rewrite.runs.touched();
        if (touched.stream().noneMatch(table -> name.startsWith(table + ": "))
                && checks.values().stream()
                        .noneMatch(check -> check.rule() instanceof FailingRowsRule rule && !rule.findsTableRows())) {
            return;
        }
        Dialect dialect = rewrite.raw.dialect();
        Staged staying = rewrite.scratch.empty(HASH);
        checks.forEach((run, check) -> hashes(run, check)
                .forEach(query -> rewrite.session()
                        .execute(dialect.over(
                                query, inner -> "insert into " + staying.name() + " select row_hash from " + inner))));
        rewrite.note(
                AcceptedRows.TABLE,
                "accepted rows",
                "removed",
                rewrite.session()
                        .execute(new AcceptedRows(dialect, rewrite.records.pipeline())
                                .forget(acceptances.stream().map(Decision::id).toList(), staying.name())));
    }

    private List<String> hashes(long run, Check check) {
        if (!(check.rule() instanceof FailingRowsRule rule && rule.findsTableRows())) {
            return rewrite.records.audits().results(run).stream()
                    .filter(result -> result.name().equals(check.name()))
                    .flatMap(result -> Stream.ofNullable(result.trace().hashesSql()))
                    .toList();
        }
        RunRows rows = rewrite.runs.get(run).rows(rewrite.raw, run);
        Scope scope = new Scope(
                new RunTables(rewrite.raw.dialect(), rows, Optional.empty(), Map.of()), check.table(), check.where());
        return Stream.concat(
                        Stream.of(
                                check.readsAnotherRun() || check.readsClock()
                                        ? scope.allRows()
                                        : rule.failingRows(scope)),
                        Stream.of(QuarantineNames.held(check.table()))
                                .filter(rows::has)
                                .map(rows::rows))
                .map(query -> AcceptanceSql.forTableRows(scope, rule, query).hashes())
                .toList();
    }
}
