package dev.penstock.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HiddenFlowsTest {
    private static boolean hides(String sql) {
        return HiddenFlows.in(
                SqlTemplate.parse(sql.replace("ITEM", "{{ ref('item') }}").replace("STATE", "{{ ref('state') }}")),
                Set.of("id", "card", "state"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select to_json(i) as doc from ITEM i",
                "select item::text as doc from ITEM",
                "select to_json(\"I\") as doc from ITEM as \"I\"",
                "select row(i.*) as doc from ITEM i",
                "select checksum(*) as n from ITEM",
                "select (select * from ITEM for json path) as doc",
                "with x as (select card from ITEM) select json_agg(x) as doc from x",
                "select s as doc from (select card from ITEM) s",
                "select to_json(i) as doc from STATE s join ITEM i on i.id = s.id",
                "select to_json(i) as doc from STATE s join STATE t on t.id = s.id, ITEM i",
                "with x (a, b) as (select id, card from ITEM) select b from x",
                "with w as (select 1), x (a, b) as (select id, card from ITEM) select b from x",
                "select b from (with x (b) as (select card from ITEM) select b from x) y",
                "select b from (select id, card from ITEM) s (a, b)",
                "select b from ITEM as s (a, b)",
                "select v from ITEM, unnest(array[card]) v",
                "select value from ITEM cross apply string_split(card, ',')",
                "select v.column1 from ITEM, lateral (values (card)) v",
                "(select id as a from STATE) union all (select card from ITEM)",
                "select id as a from STATE union (select card from ITEM)",
                "select a from ((select id as a from STATE) union select card from ITEM) u",
                "select id, state from STATE union all select * from ITEM"
            })
    void aValueCanPassUnnamed(String sql) {
        assertThat(hides(sql)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select * from ITEM",
                "select i.*, i.id * 2 as twice from ITEM i where card is not null",
                "select state, count(*) as n from STATE group by state",
                "select extract(year from id) as y, id is distinct from card as odd from ITEM",
                "select s.id from STATE s left join ITEM i on (i.id = s.id) and trim(card) > '' join ITEM j using (id)",
                "with x as (select id, trim(card) as c from ITEM) select c from x where exists (select * from STATE)",
                "select (select max(i.id) from ITEM i) as top_id from (select id from STATE) s",
                "select id, card from ITEM union all select id, lower(state) from STATE"
            })
    void orOnlyByItsName(String sql) {
        assertThat(hides(sql)).isFalse();
    }
}
