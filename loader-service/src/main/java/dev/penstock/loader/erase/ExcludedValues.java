package dev.penstock.loader.erase;

import dev.penstock.check.MeasureRule;
import dev.penstock.connector.Loss;
import dev.penstock.ledger.QuotedText;
import dev.penstock.ledger.manifest.Manifest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Takes an excluded column's values out of the raw tables together with what could give them away: hashes, figures and models' columns. */
record ExcludedValues(Loss.Excluded excluded, Rewrite rewrite, Set<String> failingModels) {
    /** @return the models' and the vault's columns that it emptied, each with its table */
    List<String> erase() {
        Family family = new Family(excluded.table(), rewrite);
        Manifest newest = rewrite.runs.get(rewrite.runs.newest());
        List<String> tables = new ArrayList<>();
        for (Holder holder : family.holders()) {
            String table = holder.shape().name();
            holder.find(excluded.column())
                    .filter(column -> holder.isRaw()
                            && newest.findStored(table).stream()
                                    .noneMatch(now -> now.shape().columns().contains(column)))
                    .ifPresent(column -> {
                        rewrite.raw.blank(rewrite.session(), holder.relation().orElseThrow(), column.storedAs());
                        tables.add(table);
                    });
        }
        tables.forEach(rewrite.runs::touchEverywhere);
        if (!Collections.disjoint(tables, family.datedNames())) {
            new Hashdiffs(family, rewrite).renew(holder -> Optional.of("1 = 1").filter(any -> holder.isRaw()));
            family.datedNames().forEach(table -> rewrite.copies.refill(table, rewrite.runs));
        }
        new AcceptedHashes(rewrite).forgetStale();
        forgetFigures();
        List<String> carried = new CarriedValues(excluded, rewrite, failingModels).erase();
        return Stream.concat(carried.stream(), new BusinessKeys(excluded, rewrite).erase().stream())
                .toList();
    }

    private void forgetFigures() {
        QuotedText quoted = new QuotedText(rewrite.records);
        quoted.remove(UnaryOperator.identity());
        for (long run : rewrite.runs.ids()) {
            rewrite.runs.get(run).checks().stream()
                    .filter(check -> check.table().equals(excluded.table())
                            && check.rule() instanceof MeasureRule rule
                            && rule.mayQuoteARow()
                            && rule.describe().contains(excluded.column()))
                    .forEach(check -> quoted.removeFigure(run, check.name()));
        }
    }
}
