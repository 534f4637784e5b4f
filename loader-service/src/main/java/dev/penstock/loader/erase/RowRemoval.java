package dev.penstock.loader.erase;

import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The plain form of an erasure: a key's rows leave every stored version, with those that refer to them. */
record RowRemoval(Referrers rows, Rewrite rewrite) {
    /** Returns the first table's hub, if another table keeps one of the keys there. */
    Optional<String> run() {
        Vault vault = new Vault(rewrite);
        for (Subject subject : rows.going()) {
            Family family = subject.family();
            Function<Holder, Optional<String>> among = subject::rowsIn;
            vault.leave(family, feed -> true, among);
            for (Holder holder : family.holders()) {
                among.apply(holder)
                        .ifPresentOrElse(
                                condition -> rewrite.delete(holder, family.describe(holder), condition),
                                () -> subject.giveUp(holder));
            }
        }
        rows.detached().forEach(versions -> detach(versions, vault));
        vault.removeUnfedRows();
        return vault.hubThatKeeps(rows.going().get(0).family());
    }

    private void detach(Referrers.Detached versions, Vault vault) {
        Family family = versions.staying().family();
        List<String> emptied = versions.columns().stream()
                .filter(column -> !family.key().contains(column))
                .toList();
        Function<Holder, Optional<String>> among = holder -> Optional.of(holder)
                .filter(any -> holder.has(versions.columns()) && !emptied.isEmpty())
                .map(versions.among());
        vault.leave(family, feed -> !Collections.disjoint(feed.columns(), emptied), among);
        for (Holder holder : Stream.concat(family.holders().stream(), vault.satellites(family).stream())
                .toList()) {
            among.apply(holder)
                    .ifPresent(condition -> rewrite.detach(
                            holder,
                            family.describe(holder),
                            emptied.stream()
                                    .map(column -> holder.set(column) + "null")
                                    .collect(joining(", ")),
                            condition));
        }
        new Hashdiffs(family, rewrite).renew(versions.staying()::rowsIn);
    }
}
