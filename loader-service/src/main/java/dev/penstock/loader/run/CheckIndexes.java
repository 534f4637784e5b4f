package dev.penstock.loader.run;

import dev.penstock.error.SideBySide;
import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.manifest.LookUp;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.store.RawSchema;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Indexes each {@link LookUp}, so that an audit of a few changed rows need not scan their tables. */
public record CheckIndexes(Lease lease, RawSchema raw) {
    private static final int SIDE_BY_SIDE = 4;

    /** Creates those that {@code next} needs and {@code previous} did not. */
    public void add(Manifest previous, Manifest next) {
        Set<LookUp> missing = needed(next);
        missing.removeAll(needed(previous));
        if (lease.takesHelpers()) {
            SideBySide.map(missing, SIDE_BY_SIDE, lookUp -> lease.writeAsHelper(records -> index(records, lookUp)));
        } else {
            missing.forEach(lookUp -> lease.write(records -> index(records, lookUp)));
        }
    }

    private LookUp index(Records records, LookUp lookUp) {
        raw.table(lookUp.table()).index(records.session(), lookUp.columns(), Optional.empty());
        return lookUp;
    }

    private static Set<LookUp> needed(Manifest manifest) {
        return manifest.checks().stream()
                .flatMap(check -> LookUp.of(check, manifest).stream())
                .filter(LookUp::needsItsOwnIndex)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }
}
