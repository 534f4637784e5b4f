package dev.penstock.cli;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.init.SourceUrl;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.text.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InitTest extends ProjectTest {
    private static final String TABLES = """
            create table customers (id int primary key, name text);
            create table orders (id int primary key, customer_id int references customers);
            create schema archive;
            create table archive.orders (id int);
            create table "It's: a.b #""x"" ${HOME}
            ü" ("null" int primary key);
            create table _freshness (id int);
            insert into customers values (1, 'a');
            insert into orders values (1, 1), (2, 1);
            insert into archive.orders values (7);
            """;

    private final DatabaseSpec source = project.source.spec();

    @Test
    void writesAFileThatRunsAsItStandsAndHoldsNoPassword() throws IOException {
        project.source.execute(TABLES);
        String password = requireNonNull(source.password()).reveal();

        Project.Result result =
                init(urlWith(requireNonNull(source.user()), password)).expect(0);

        String text = Files.readString(project.file);
        assertThat(result.out() + result.err() + text).doesNotContain(password);
        assertThat(text)
                .contains(
                        "password: ${SALES_PASSWORD}",
                        "# key (id); refers to customers",
                        "left out: public._freshness");
        assertThat(Files.getPosixFilePermissions(project.folder.resolve(".env")))
                .hasSize(2);
        assertThat(project.source.rows("select pubname from pg_publication")).isEmpty();

        useTheTestWarehouse();
        project.run().expect(0);
        assertThat(project.published("public_orders")).containsExactlyInAnyOrder("1|1", "2|1");
        assertThat(project.published("archive_orders")).containsExactly("7");
        assertThat(project.published("\"It's: a.b #\"\"x\"\" ${HOME}\nü\"")).isEmpty();

        assertThat(init(source.url().reveal()).expect(2).err()).contains("exists already");
    }

    @Test
    void loadsChangesWhenAskedAndLeavesOutWhatTheUserMayNotRead() throws IOException {
        String role = project.source.createRole();
        project.source.execute(TABLES + "grant select on customers to " + role);
        Project.write(project.folder.resolve(".env"), "OTHER=1");

        Project.Result result = init(
                        urlWith(role, new StringBuilder(role).reverse().toString()), "--tracked", "--schema", "PUBLIC")
                .expect(0);

        assertThat(result.err()).contains("next: penstock tracking enable");
        assertThat(Files.readString(project.file))
                .contains("- from: public.customers  # key (id)", "left out: public.orders: permission denied")
                .doesNotContain("load: compare", "archive");
        assertThat(Files.readString(project.folder.resolve(".env"))).startsWith("OTHER=1\nSALES_PASSWORD='");
    }

    @Test
    void aLikelyColumnBecomesTheCursorAndDoctorSaysThatItHasNoIndex() throws IOException {
        project.source.execute(
                "create schema stock; create table stock.items (id int primary key, \"ModifiedDate\" timestamp); insert into stock.items values (1, now())");

        init(
                        urlWith(
                                requireNonNull(source.user()),
                                requireNonNull(source.password()).reveal()),
                        "--schema",
                        "stock")
                .expect(0);

        assertThat(Files.readString(project.file)).contains("{from: stock.items, cursor: ModifiedDate}");
        Project.write(project.file, Files.readString(project.file) + "warehouse: {" + project.warehouse.yaml() + "}\n");
        assertThat(project.penstock("doctor").out()).contains("no index begins with items.ModifiedDate");
        project.source.execute("create index on stock.items (\"ModifiedDate\")");
        assertThat(project.penstock("doctor").out())
                .contains("1 table can be read")
                .doesNotContain("no index");
    }

    @Test
    void writesNothingUnlessItCanReadTheSource() {
        assertThat(init(urlWith("nobody", "hunter2")).expect(2).err())
                .contains("the login was refused", "SALES_PASSWORD")
                .doesNotContain("hunter2");
        assertThat(init("mongodb://root:hunter2@127.0.0.1:1/shop").expect(2).err())
                .contains("not the URL of")
                .doesNotContain("hunter2");
        assertThat(init(urlWith(
                                requireNonNull(source.user()),
                                requireNonNull(source.password()).reveal()))
                        .expect(2)
                        .err())
                .contains("no table");
        assertThat(project.folder).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgres://me:p%40s+s@db:5433/shop?sslmode=require        | jdbc:postgresql://db:5433/shop?sslmode=require | p@s+s
            postgresql://me:p@s/s@db/shop                             | jdbc:postgresql://db/shop                      | p@s/s
            jdbc:postgresql://db:5433/shop?user=me&password=a@b/c&ssl=1 | jdbc:postgresql://db:5433/shop?ssl=1           | a@b/c
            jdbc:postgresql://db/shop?password=100%&user=me           | jdbc:postgresql://db/shop                      | 100%
            jdbc:sqlserver://db;user=me;Password={a;b}}c};database=shop; | jdbc:sqlserver://db;database=shop           | a;b}c
            sqlserver://db:1433; databaseName = shop;userName=me;password=a=b | jdbc:sqlserver://db:1433;databaseName=shop | a=b
            """)
    void takesTheLoginOutOfAUrl(String typed, String url, String password) {
        SourceUrl parsed = SourceUrl.parse(typed);

        assertThat(parsed.jdbcUrl()).isEqualTo(url);
        assertThat(parsed.database()).contains("shop");
        assertThat(parsed.user()).contains("me");
        assertThat(parsed.password()).contains(new Secret(password));
    }

    private String urlWith(String user, String password) {
        return source.url().reveal().replace("jdbc:postgresql://", "postgres://" + user + ":" + password + "@");
    }

    private Project.Result init(String url, String... options) {
        return project.penstock(
                "init",
                Stream.concat(Stream.of("--source", url, "--name", "sales"), Stream.of(options))
                        .toArray(String[]::new));
    }

    /** In place of the embedded one, which takes seconds to start. */
    private void useTheTestWarehouse() {
        project.edit("# warehouse:", "warehouse: {" + project.warehouse.yaml() + "}");
    }
}
