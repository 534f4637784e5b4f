package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MaskTest extends ProjectTest {
    private static final String KEY = "mask_key: sixteen letters or more\n";
    private static final String SHOP = """
        create table customers (id int primary key, email varchar(30), card text, born date, notes text);
        create table orders (id int primary key, customer int references customers);
        insert into customers values (4711, 'zebra@x', '4111 2222 3333 4444', '1985-03-04', 'zebra'), (4712, null, '123', null, null);
        insert into orders values (1, 4711), (2, 4712)""";
    private static final String MASKS = "mask: {id: hash, email: hash, card: last4, born: year, notes: redact}";
    private static final String[] CLEAR = {"zebra", "4111 ", "1985-03-04", "\t4711\t"};

    /** By `printf zebra@x | openssl dgst -sha256 -hmac 'sixteen letters or more'`. */
    private static final String EMAIL = "6c5f225c6dfa220377f9e4bd9057acf9d10c063af1932866c0882af0c3c3d363";

    private List<String> joined(String schema) {
        return project.warehouse.rows(
                "select o.id, email, card, born, notes from %s.orders o join %1$s.customers c on c.id = o.customer order by 1"
                        .formatted(schema));
    }

    private static void assertMasked(List<String> joined) {
        assertThat(joined).containsExactly("1|" + EMAIL + "|4444|1985-01-01|****", "2|<null>|****|<null>|<null>");
    }

    @Test
    void clearValuesNeverArriveAndHashedKeysStillJoinAndFollowChanges() {
        project.start(SHOP, "[{from: customers, " + MASKS + "}, {from: orders, mask: {customer: hash}}]", KEY);
        assertMasked(joined("sales"));

        assertThat(project.runAfter("delete from orders where id = 2; delete from customers where id = 4712")
                        .expect(0)
                        .err())
                .contains("customers: 1 changed key");
        assertThat(project.published("customers")).hasSize(1);
        assertThat(project.dumpedWith(CLEAR)).isEmpty();
        project.penstock("erase", "customers", "--key", "id=4712", "--cascade", "--reason", "asked")
                .expect(0);

        project.edit("or more", "or many more");
        assertThat(project.run().expect(2).err()).contains("customers.email was hashed with another `mask_key`");
        project.edit("sixteen letters or many more", "short");
        assertThat(project.run().expect(2).err()).contains("shorter than 16");
        project.edit("mask_key: short", "");
        assertThat(project.run().expect(2).err()).contains("the file has no `mask_key`");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{id: hash}|are not masked alike",
                "{id: redact}|is part of a key",
                "{email: year}|`year` cannot mask"
            })
    void aMaskThatCannotWorkIsRefused(String mask, String message) {
        project.source.execute(SHOP);
        project.define("[{from: customers, mask: " + mask + "}, orders]", KEY);
        assertThat(project.run().expect(2).err()).contains(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"pointer", "stages", "tables"})
    void aNewMaskReachesThePastOnceAPersonSaysSo(String gate) {
        project.start(
                SHOP,
                "[{from: customers, history: true, dimension: dim}, orders]",
                KEY + "models: [{name: m, sql: \"select id, email from {{ ref('customers') }}\"}]\npublish: {gate: "
                        + gate + "}");
        project.penstock("pin", "march").expect(0);
        project.runAfter("update customers set email = 'zebra@y' where id = 4711")
                .expect(0);
        project.runAfter("update customers set email = 'zebra@x' where id = 4711")
                .expect(0);
        List<String> hashes = project.warehouse.rows(
                "select hashdiff from sales.dim where id = 4711 union select surrogate_key::text from sales.dim where id = 4711");
        project.edit("dim}, orders]", "dim, " + MASKS + "}, {from: orders, mask: {customer: hash}}]");
        assertThat(project.run().expect(2).err())
                .contains("customers.email has a new mask, which would also mask its values in every kept run");

        project.penstock("migrate").expect(0);

        assertThat(project.dumpedWith(CLEAR)).isEmpty();
        assertThat(project.dumpedWith(hashes.toArray(String[]::new))).isEmpty();
        assertMasked(joined("sales"));
        assertMasked(joined("sales_march"));
        assertThat(project.warehouse.rows("select email from sales_march.m where email is not null"))
                .containsExactly(EMAIL);
        assertThat(project.warehouse.rows(
                        "select count(*), count(distinct hashdiff), count(distinct id) from sales.customers_history"))
                .containsExactly("4|3|2");
        assertThat(project.warehouse.rows(
                        "select count(*) from sales.dim d join sales_march.dim m using (surrogate_key)"))
                .containsExactly("3");
        project.penstock("rollback", "1", "--reason", "a trial").expect(0);
        assertMasked(joined("sales"));
    }

    @Test
    void aFileGetsTheSameHashesAndItsErrorsQuoteNoValue() {
        Project.write(
                project.file,
                "name: sales\nwarehouse: {%s}\nsources: {crm: {type: files, settle: 0s, tables: [{name: t, from: 't_{date}.csv', key: [email], history: true, columns: {born: date}, mask: {email: hash, born: year}}]}}\n%s"
                        .formatted(project.warehouse.yaml(), KEY));
        Project.write(project.folder.resolve("t_2025-01-01.csv"), "email,born\nzebra@x,1985-03-04\n");
        project.run().expect(0);
        assertThat(project.published("t")).containsExactly(EMAIL + "|1985-01-01");

        for (String rows : List.of("zebra@x,zebra", "zebra@x,\nzebra@x,")) {
            Project.write(project.folder.resolve("t_2025-01-02.csv"), "email,born\n" + rows + "\n");
            assertThat(project.run().expect(2).err())
                    .contains("t_2025-01-02.csv", "line")
                    .doesNotContain("zebra");
        }
        assertThat(project.dumpedWith(CLEAR)).isEmpty();
    }

    @Test
    void theKeyOfAHistoryCannotBeHashedAnew() {
        project.start(
                "create table item (id int primary key); insert into item values (1)",
                "[{from: item, history: true, mask: {id: hash}}]",
                "mask_key: the first of two secrets");
        project.edit("the first", "the second");

        assertThat(project.penstock("migrate").expect(2).err()).contains("item_history", "another mask or `mask_key`");
    }
}
