package dev.penstock.evaluation;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.check.FailingRowsRule;
import dev.penstock.check.Measure;
import dev.penstock.check.MeasureRule;
import dev.penstock.ledger.manifest.Check;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.LookUp;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.sql.SqlText;
import dev.penstock.text.Digest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a check's result depends on, which decides whether an earlier result can be built on. */
public final class Basis {
    private final Manifest manifest;
    private final Check check;
    private @Nullable String digest;

    public Basis(Manifest manifest, Check check) {
        this.manifest = manifest;
        this.check = check;
    }

    Check check() {
        return check;
    }
    /** Whether its answer follows from its tables' rows alone: no clock, no subquery, no other run. */
    public boolean followsChanges() {
        return check.rule() instanceof FailingRowsRule rule
                && rule.followsChanges()
                && !check.readsClock()
                && Optional.ofNullable(check.where())
                        .map(SqlText::dependsOnlyOnRow)
                        .orElse(true);
    }

    List<LookUp> lookUps() {
        return LookUp.of(check, manifest);
    }

    Optional<Measure> remembered() {
        return check.rule() instanceof MeasureRule rule ? rule.remembered() : Optional.empty();
    }

    /** Its name, severity and tolerance play no part: they do not change which rows fail. */
    String digest() {
        if (digest == null) {
            digest = Digest.of(parts());
        }
        return digest;
    }

    private List<String> parts() {
        List<String> parts = new ArrayList<>(List.of(check.table(), requireNonNullElse(check.where(), "")));
        if (check.rule() instanceof FailingRowsRule rule) {
            parts.addAll(rule.revision());
        }
        remembered().ifPresentOrElse(measure -> parts.add(Check.digestOf(measure)), () -> {
            parts.add(Check.digestOf(check.rule()));
            tables().forEach(table -> parts.add(Check.digestOf(table.shape())));
        });
        return parts;
    }

    /** The same for two runs only if none of its tables changed between them. */
    String revisions() {
        return Digest.of(tables().map(LoadedTable::revision).toList());
    }

    private Stream<LoadedTable> tables() {
        List<LookUp> lookUps = lookUps();
        return (lookUps.isEmpty()
                        ? Stream.of(check.table())
                        : lookUps.stream().map(lookUp -> lookUp.table().name()))
                .map(manifest::table);
    }
}
