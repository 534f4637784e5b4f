package dev.penstock.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A column that is renamed keeps its past, and one that is excluded does not linger. */
class RetiredColumnsTest extends ProjectTest {
    private static final String SHOP =
            "create table item (id int primary key, name text, card text); insert into item values (1, 'a', '4111'), (2, 'b', '4222')";

    @Test
    void aDeclaredRenameKeepsTheHistoryThoughItsRunIsHeld() {
        project.start(SHOP, "[{from: item, history: true}]", "checks: {item: [{range: {column: id, max: 9}}]}");
        project.runAfter("update item set name = 'A' where id = 1").expect(0);
        project.runAfter("alter table item rename name to title; insert into item values (10, 'x')")
                .expect(2);

        assertThat(project.penstock("migrate", "--print").out())
                .contains("item_history would lose its past values", "--rename item.name=title");
        assertThat(project.penstock("migrate", "--rename", "item.name=label")
                        .expect(2)
                        .err())
                .contains("item.name=title");
        project.penstock("migrate", "--rename", "item.name=title").expect(1);
        project.runAfter("delete from item where id = 10").expect(0);

        assertThat(project.warehouse.rows("select id, title, isactive from sales.item_history order by 1, validfrom"))
                .containsExactly("1|a|f", "1|A|t", "2|b|t");
    }

    @Test
    void soDoesEachEditOfTheFilesOwnRename() {
        project.start(SHOP, "[{from: item, history: true, rename: {name: title}}]", "");
        project.runAfter("update item set name = 'A' where id = 1").expect(0);
        project.edit("{name: title}", "{name: label}");
        project.run().expect(0);
        project.edit(", rename: {name: label}", "");
        project.run().expect(0);

        assertThat(project.warehouse.rows("select name from sales.item_history"))
                .containsExactlyInAnyOrder("a", "A", "b");
    }

    @Test
    void aNamePassesToAnotherColumnInTwoStepsAndEachKeepsItsPast() {
        project.start(SHOP, "[{from: item, history: true}]", "");
        project.penstock("pin", "march").expect(0);
        project.edit("history: true", "history: true, rename: {name: title, card: name}");
        assertThat(project.run().expect(2).err()).contains("item_history has the past of name", "two steps");

        project.edit(", card: name", "");
        project.run().expect(0);
        project.edit("name: title", "name: title, card: name");
        project.run().expect(0);
        assertThat(project.warehouse.rows("select title, name from sales.item_history"))
                .containsExactlyInAnyOrder("a|4111", "b|4222");

        project.source.execute("update item set card = null where id = 1");
        project.penstock("erase", "item", "--key", "id=1", "--columns", "name", "--reason", "asked")
                .expect(0);
        assertThat(holdingACard()).isEmpty();
        assertThat(project.warehouse.rows("select name, card from sales_march.item"))
                .containsExactlyInAnyOrder("a|<null>", "b|4222");
    }

    @Test
    void anExcludedColumnGoesWithTheLastRunThatShowsItAndCanReturn() {
        project.start(SHOP, "[item]", "");
        for (int round = 0; round < 2; round++) {
            edit("[item]", "[{from: item, exclude: [card]}]");
            assertThat(project.run().expect(0).err()).contains("item: the column card leaves");
            assertThat(holdingACard()).contains("sales_raw.item");

            project.runAfter("insert into item select max(id) + 1 from item").expect(0);
            project.age("60 days");
            project.runAfter("insert into item select max(id) + 1 from item").expect(0);
            assertThat(holdingACard()).isEmpty();

            edit("[{from: item, exclude: [card]}]", "[item]");
            project.run().expect(0);
            project.assertPublishedEqualsSource("item");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"pointer", "stages", "tables"})
    void aPinOrAHistoryStopsTheLoadAndMigrateErasesItEverywhere(String gate) {
        String model = "select id, card as pan from {{ ref('item') }}";
        project.start(
                SHOP,
                "[{from: item, history: true, dimension: dim_item}]",
                "publish: {gate: " + gate + "}\nmodels: [{name: paid, sql: \"" + model + "\"}]");
        project.penstock("pin", "march").expect(0);
        edit("history: true", "history: true, exclude: [card]");
        project.edit(", card as pan", "");

        assertThat(project.run().expect(2).err()).contains("item.card is excluded", "the pin march", "item_history");
        assertThat(holdingACard()).contains("sales_march.item", "sales.item", "sales.paid");

        project.penstock("migrate").expect(0);
        assertThat(holdingACard()).isEmpty();
        assertThat(project.warehouse.rows("select name from sales_march.item")).containsExactlyInAnyOrder("a", "b");
        project.runAfter("update item set name = 'A'").expect(0);
        assertThat(project.penstock("migrate").out()).contains("no schema change is waiting");
    }

    @Test
    void aModelsColumnThatHasOnlyWidenedKeepsItsValuesAndOneThatLeftIsNamed() {
        project.start(
                SHOP,
                "[item]",
                "models: [{name: total, sql: \"select sum(id) as ids, min(card) as pan from {{ ref('item') }}\"}]");
        project.penstock("pin", "march").expect(0);
        project.source.execute("alter table item alter id type bigint");
        edit("[item]", "[{from: item, exclude: [card]}]");
        project.edit(", min(card) as pan", "");

        Project.Result migrated = project.penstock("migrate").expect(0);

        assertThat(project.warehouse.rows("select ids, pan from sales_march.total"))
                .containsExactly("3|<null>");
        assertThat(migrated.err()).contains("total.pan, item.card: erased from every kept run");
    }

    @ParameterizedTest
    @ValueSource(strings = {"pointer", "stages", "tables"})
    void aModelsColumnThatKeepsItsNameLosesWhatItMadeOfTheValuesAndNoOtherDoes(String gate) {
        project.start(
                SHOP + "; create table gift (id int primary key, card text); insert into gift values (1, 'birthday')",
                "[item, gift]",
                """
publish: {gate: %s}
models:
  - {name: paid, sql: "with x as (select id, trim(card) c from {{ ref('item') }}) select id, c as pan from x"}
  - {name: later, sql: "select * from {{ ref('paid') }}"}
  - {name: both_cards, sql: "select i.card, g.card as greeting from {{ ref('item') }} i join {{ ref('gift') }} g on g.id = i.id"}
""".formatted(gate));
        project.penstock("pin", "march").expect(0);
        edit("[item,", "[{from: item, exclude: [card]},");
        project.edit("trim(card) c", "'hidden'::text c");
        project.edit("i.card,", "null::text as card,");
        assertThat(project.penstock("migrate").expect(0).err())
                .contains("both_cards.card, later.pan, paid.pan, item.card: erased");
        assertThat(holdingACard()).isEmpty();
        assertThat(project.warehouse.rows("select greeting from sales_march.both_cards"))
                .containsExactly("birthday");
        project.runAfter("insert into item values (3)").expect(0);
        assertThat(project.warehouse.rows("select pan from sales.later")).containsExactly("hidden", "hidden", "hidden");
        assertThat(project.warehouse.rows("select greeting from sales.both_cards"))
                .containsExactly("birthday");
    }

    @Test
    void soDoesOneThatGotThemWithoutNamingThem() {
        Map<String, String> models = Map.of(
                "whole_row", "select id, to_jsonb(i) as got from {{ ref('item') }} i",
                "its_text", "select id, item::text as got from {{ ref('item') }}",
                "listed", "with x (id, got) as (select id, CARD from {{ ref('item') }}) select id, got from x",
                "unnested", "select id, u.got from {{ ref('item') }}, unnest(array[CARD]) as u (got)",
                "branch",
                        "(select -id as id, name as got from {{ ref('item') }}) union all (select id, CARD from {{ ref('item') }})",
                "unnamed", "select id, case when id > 0 then CARD end from {{ ref('item') }}",
                "onward", "select id, w::text as got from {{ ref('whole_row') }} w",
                "hashed", "select id, hashdiff as got from {{ ref('item_history') }}",
                "innocent",
                        "select i.id, to_jsonb(g) as got from {{ ref('item') }} i join {{ ref('gift') }} g on g.id = i.id");
        project.start(
                SHOP + "; create table gift (id int primary key, card text); insert into gift values (1, 'birthday')",
                "[{from: item, history: true}, gift]",
                models.entrySet().stream()
                        .map(model -> "  - {name: %s, sql: \"%s\"}".formatted(model.getKey(), model.getValue()))
                        .collect(joining("\n", "models:\n", "")));
        project.penstock("pin", "march").expect(0);
        String hash = project.warehouse.value("select got from sales.hashed where id = 1");
        project.source.execute("update gift set card = 'wedding'");
        edit("history: true", "history: true, exclude: [card]");
        project.edit("CARD", "'hidden'::text");

        project.penstock("migrate").expect(0);

        assertThat(project.dumpedWith("4111", hash))
                .filteredOn(line -> line.contains(hash) || line.matches(".*\\b4111\\b.*"))
                .isEmpty();
        assertThat(project.warehouse.rows("select got ->> 'card' from sales_march.innocent"))
                .containsExactly("birthday");
        for (String model : models.keySet()) {
            assertThat(project.warehouse.rows("select id from sales_march." + model))
                    .as(model)
                    .contains("1");
        }
    }

    @Test
    void aModelThatCanNoLongerBeTriedLosesAllItsEarlierValues() {
        project.warehouse.execute("create table public.rate as select 2 as factor");
        project.start(
                SHOP,
                "[item]",
                "models: [{name: doc, sql: \"select id * factor as n, to_jsonb(i) as got from {{ ref('item') }} i, public.rate\"}]");
        project.penstock("pin", "march").expect(0);
        project.warehouse.execute("drop table public.rate");
        edit("[item]", "[{from: item, exclude: [card]}]");
        project.edit("factor", "2");
        project.edit(", public.rate", "");

        assertThat(project.penstock("migrate").expect(0).err()).contains("doc.got, doc.n, item.card: erased");

        assertThat(project.warehouse.rows("select n, got from sales_march.doc")).containsOnly("<null>|<null>");
    }

    @ParameterizedTest
    @ValueSource(strings = {"pointer", "stages"})
    void noHashOrFigureThatWasMadeFromTheValuesStays(String gate) {
        String checks =
                "checks: {item: [{range: {column: card, max: 4200}, severity: warn, name: low}, {aggregate: {of: max(card), max: 5000}}]}";
        project.start(
                SHOP.replace("card text", "card int"),
                "[{from: item, history: true, dimension: dim_item, vault: {hub: item}}]",
                "publish: {gate: " + gate + "}\n" + checks);
        project.penstock("pin", "march").expect(0);
        project.penstock("accept", "1", "--check", "low", "--reason", "known").expect(0);
        String[] hashes = project.warehouse
                .rows(
                        "select hashdiff from sales.item_history union all select encode(row_hash, 'hex') from dq.accepted_row")
                .toArray(String[]::new);
        assertThat(hashes).hasSize(3);
        assertThat(project.warehouse.rows("select measured from dq.check_result"))
                .contains("4222");
        project.edit(checks, "");
        edit("history: true", "history: true, exclude: [card]");

        project.penstock("migrate").expect(0);

        assertThat(project.dumpedWith(hashes)).isEmpty();
        assertThat(project.warehouse.rows("select subject from dq.decision where kind = 'erase'"))
                .containsExactly("item.card");
        assertThat(project.warehouse.rows("select measured from dq.check_result"))
                .doesNotContain("4222");
        assertThat(project.run().expect(0).err()).contains("no changes to load");
        project.runAfter("update item set name = 'A' where id = 1").expect(0);
        assertThat(project.warehouse.rows("select name from sales.item_history"))
                .containsExactlyInAnyOrder("a", "A", "b");
    }

    @Test
    void itGoesFromAModelThatHasLeftToo() {
        project.start(SHOP, "[item]", "models: [{name: paid, sql: \"select id, card as pan from {{ ref('item') }}\"}]");
        project.penstock("pin", "march").expect(0);
        project.edit("models:", "# models:");
        edit("[item]", "[{from: item, exclude: [card]}]");

        project.penstock("migrate").expect(0);

        assertThat(holdingACard()).isEmpty();
        assertThat(project.warehouse.rows("select id from sales_march.paid")).containsExactlyInAnyOrder("1", "2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"exclude: [card]", "mask: {card: redact}"})
    void andFromTheTableUnderAnEarlierName(String setting) {
        project.start(SHOP, "[{from: item, rename: {card: pan}}]", "");
        project.penstock("pin", "march").expect(0);
        edit("rename: {card: pan}", "name: article, " + setting);
        assertThat(project.run().expect(2).err()).contains("item.pan", "as article", "the pin march");

        project.penstock("migrate").expect(0);

        assertThat(holdingACard()).isEmpty();
        assertThat(project.warehouse.rows("select name from sales_march.item")).containsExactlyInAnyOrder("a", "b");
        project.run().expect(0);
    }

    @Test
    void itGoesUnderEveryNameThatItHasHad() {
        project.start(SHOP, "[{from: item, history: true}]", "");
        project.penstock("pin", "march").expect(0);
        project.source.execute("alter table item rename card to pan");
        project.penstock("migrate", "--rename", "item.card=pan").expect(0);
        edit("history: true", "history: true, exclude: [pan]");

        project.penstock("migrate").expect(0);

        assertThat(holdingACard()).isEmpty();
    }

    @Test
    void anotherColumnTakesItsNameOnlyOnceItHasBeenErased() {
        project.start(SHOP, "[{from: item, history: true}]", "");
        project.penstock("pin", "march").expect(0);
        edit("history: true", "history: true, exclude: [card], rename: {name: card}");
        assertThat(project.run().expect(2).err()).contains("item.card", "another column takes its name");

        project.edit(", rename: {name: card}", "");
        project.penstock("migrate").expect(0);
        project.edit("[card]", "[card], rename: {name: card}");
        project.run().expect(0);

        assertThat(holdingACard()).isEmpty();
        assertThat(project.warehouse.rows("select card from sales.item")).containsExactlyInAnyOrder("a", "b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hub: item", "link: pays, hubs: {item: [id], holder: [name]}"})
    void aBusinessKeyTakesItsHashKeysWithIt(String vault) {
        String before = "link: pays, hubs: {item: [id], card: [card]}";
        project.start(SHOP, "[{from: item, vault: {" + before + "}}]", "publish: {gate: stages}");
        project.penstock("pin", "march").expect(0);
        String[] hashes = project.warehouse
                .rows("select unnest(array[pays_hk, card_hk]) from sales.link_pays")
                .toArray(String[]::new);
        edit(before + "}", vault + "}, exclude: [card]");

        project.penstock("migrate").expect(0);

        assertThat(holdingACard()).isEmpty();
        assertThat(project.dumpedWith(hashes)).isEmpty();
        assertThat(project.warehouse.rows("select id from sales_march.hub_item where item_hk is not null"))
                .containsExactlyInAnyOrder("1", "2");
    }

    @Test
    void migrateErasesItAtOnceFromRunsThatAreStillKept() {
        project.start(SHOP, "[item]", "");
        edit("[item]", "[{from: item, exclude: [card]}]");
        project.run().expect(0);

        project.penstock("migrate").expect(0);

        assertThat(holdingACard()).isEmpty();
    }

    /** The publication's list of columns follows the file. */
    private void edit(String from, String to) {
        project.edit(from, to);
        project.call("tracking", "enable", project.file.toString()).expect(0);
    }

    private List<String> holdingACard() {
        return project
                .warehouse
                .rows(
                        "select table_schema || '.' || table_name from information_schema.tables where table_schema like 'sales%'")
                .stream()
                .filter(table -> !project.warehouse
                        .rows("select 1 from " + table + " t where t::text ~ '[(,]4111[,)]'")
                        .isEmpty())
                .toList();
    }
}
