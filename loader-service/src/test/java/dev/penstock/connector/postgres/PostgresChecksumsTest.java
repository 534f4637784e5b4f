package dev.penstock.connector.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.connector.ChecksumContract;
import dev.penstock.testkit.TestDatabase;
import java.sql.Connection;
import org.junit.jupiter.api.Test;

class PostgresChecksumsTest extends ChecksumContract {
    private final TestDatabase shop = new TestDatabase();
    private final String reader = shop.createRole();

    PostgresChecksumsTest() {
        shop.execute(
                "alter role %1$s login password 'only select'; alter default privileges grant select on tables to %1$s"
                        .formatted(reader));
    }

    @Override
    protected Connection connect() {
        return shop.connect();
    }

    @Override
    protected String yaml() {
        return "url: '" + shop.spec().url().reveal() + "', user: " + reader + ", password: only select";
    }

    @Override
    protected void dropDatabase() {
        shop.close();
    }

    @Test
    void checksumsHoldForEveryTypeWhateverTheLoginsSettings() {
        execute("""
            create type mood as enum ('calm');
            create table kinds (id uuid primary key, at timestamptz, f float8, m money, e mood, j json, r int4range, l aclitem, d interval, b bytea);
            insert into kinds values (gen_random_uuid(), now(), 0.1, 1.5, 'calm', '{"a": 1}', '[1,2)', null, '1 day', 'x')""");
        String tables = "[{from: kinds, cursor: at}]";
        load(tables);
        execute(
                "alter role %1$s set timezone = 'Asia/Tokyo'; alter role %1$s set extra_float_digits = -3; alter role %1$s set intervalstyle = iso_8601"
                        .formatted(reader));

        assertThat(load(tables)).isEmpty();

        assertThat(said).contains("kinds: 0 rows by at, and all checksums match");
    }
}
