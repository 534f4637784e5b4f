package dev.penstock.torture.model;

import dev.penstock.torture.judge.Sql;

/** What the pipeline file says. */
final class Settings {
    boolean tracked;
    boolean history;
    boolean excludesCard;
    boolean hasModel;
    boolean upserts;
    String filesSource = "drops";
    String gate = "pointer";
    int mostAmount = 1000;

    String yaml(String name, Sql.Login source, Sql.Login warehouse, String rates) {
        String load = tracked ? "auto" : "compare";
        return String.join(
                "\n",
                "name: " + name,
                "warehouse: {" + login(warehouse) + "}",
                "publish: {gate: " + gate + "}",
                "checks: {items: [{range: {column: amount, max: " + mostAmount + "}, name: plausible}]}",
                "sources:",
                "  shop: {" + login(source) + ", tables: [",
                "    {from: " + name + ".*, load: " + load + "},",
                "    {from: %s.items, load: %s, history: %b%s}]}"
                        .formatted(name, load, history, excludesCard ? ", exclude: [card]" : ""),
                "  " + filesSource + ": {type: files, settle: 0s, tables: [",
                "    {name: accounts, from: 'accounts_{date}.csv', key: [id], history: true},",
                "    {name: events, from: 'events_{date}.csv', key: [id], mode: " + (upserts ? "upsert" : "append")
                        + "}]}",
                hasModel
                        ? "models: [{name: priced, sql: \"select sum(amount * factor) as price from {{ ref('items') }}, "
                                + rates + "\"}]"
                        : "");
    }

    static String login(Sql.Login login) {
        return "url: '%s', user: '%s', password: '%s'".formatted(login.url(), login.user(), login.password());
    }
}
