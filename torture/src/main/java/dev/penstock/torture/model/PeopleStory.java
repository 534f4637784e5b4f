package dev.penstock.torture.model;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.penstock.error.Pause;
import dev.penstock.torture.judge.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A pipeline whose bad rows go into quarantine, and whose customers ask to be erased. Some erasures are killed midway. */
public final class PeopleStory implements Play {
    private static final String FILE = """
        name: %1$s
        warehouse: {%2$s}
        mask_key: the torture run's own
        publish: {gate: %4$s}
        sources:
          shop: {%3$s, tables: [{from: %1$s.customers, history: %5$b, load: %6$s}, {from: %1$s.orders, load: %6$s}, {from: %1$s.flags, load: compare}]}
        models:
          - name: spend
            sql: select c.id, email, coalesce(sum(total), 0) as total from {{ ref('customers') }} c left join {{ ref('orders') }} o on customer = c.id group by 1, 2
        free_checks: {not_emptied: off}
        checks:
          customers: [{pattern: {column: email, like: '%%@%%'}, severity: quarantine, tolerate: 1000}]
          orders: [{range: {column: total, min: 0}, severity: quarantine, tolerate: 1000}]
          flags: [expression: not raised]
        """;

    private final Random random;
    private final String name;
    private final Path path;
    private final InProcess command;
    private final Sql source;
    private final Sql warehouse;
    private final boolean tracked;
    private final List<String> log = new ArrayList<>();
    private final People now = People.none();
    private final NavigableMap<Long, People> runs = new TreeMap<>();
    private final Deque<Long> published = new ArrayDeque<>();
    private final Map<String, Long> pins = new TreeMap<>();

    /** By customer, the orders that a load has seen refer to her. */
    private final Map<Integer, Set<Integer>> everHers = new TreeMap<>();

    private boolean raised;
    private int serial;

    public PeopleStory(long seed, InProcess command, Sql source, Sql warehouse, Path parent) throws IOException {
        this.random = new Random(new SplittableRandom(-seed).nextLong());
        this.name = "q" + seed;
        this.path = Files.createDirectory(parent.resolve(name)).resolve("pipeline.yaml");
        this.command = command;
        this.source = source;
        this.warehouse = warehouse;
        this.tracked = random.nextInt(3) == 0;
        Files.writeString(
                path,
                FILE.formatted(
                        name,
                        Settings.login(warehouse.login()),
                        Settings.login(source.login()),
                        pick(List.of("pointer", "stages", "tables")),
                        random.nextBoolean(),
                        tracked ? "auto" : "compare"));
    }

    @Override
    public Optional<String> play(int events) throws IOException, SQLException {
        source.execute("""
            create schema %1$s; create table %1$s.customers (id int primary key, email text); create table %1$s.flags (raised boolean); insert into %1$s.flags values (false);
            create table %1$s.orders (id int primary key, customer int references %1$s.customers deferrable initially deferred, total int)""".formatted(name));
        try {
            if (tracked) {
                expect(0, "tracking enable FILE");
            }
            IntStream.range(0, 4).forEach(any -> addCustomer());
            load();
            for (int played = 0; played < events; played++) {
                happen(random.nextInt(12));
            }
            now.emails().replaceAll((id, email) -> email.contains("@") ? email : email + "@x");
            now.orders().replaceAll((id, order) -> new People.Order(order.customer(), Math.abs(order.total())));
            raised = false;
            addCustomer();
            load();
            require(now, name, "%s", "readers of a clean source");
            return Optional.empty();
        } catch (Operator.Mismatch e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    private void happen(int event) throws IOException, SQLException {
        if (event == 0 && !raised) {
            String pin = "pin" + ++serial;
            expect(0, "pin FILE " + pin);
            pins.put(pin, published.getLast());
        } else if (event == 1 && published.size() > 1) {
            published.removeLast();
            expect(0, "rollback FILE " + published.getLast() + " --reason test");
            look();
            expect(0, "resume FILE");
            addCustomer();
            load();
        } else if (event == 2 && raised && runs.lastKey() > published.getLast()) {
            expect(0, "release FILE " + runs.lastKey() + " --reason test");
            published.add(runs.lastKey());
            raised = false;
            load();
        } else if (event == 3 || event == 4) {
            erase(pick(List.copyOf(everHers.keySet())), event == 3);
        } else {
            IntStream.range(0, 1 + random.nextInt(4)).forEach(any -> change());
            raised = random.nextInt(5) == 0;
            load();
        }
    }

    private void addCustomer() {
        int id = ++serial;
        now.emails().put(id, emailOf(id, true));
        now.orders().put(++serial, new People.Order(id, 5));
    }

    private String emailOf(int customer, boolean good) {
        return "person-" + customer + "-" + ++serial + (good ? "@x" : "");
    }

    private void change() {
        int customer = pick(List.copyOf(now.emails().keySet()));
        int total = random.nextInt(3) == 0 ? -1 - random.nextInt(9) : random.nextInt(90);
        switch (random.nextInt(6)) {
            case 0 -> now.emails().put(++serial, emailOf(serial, random.nextBoolean()));
            case 1, 2 -> now.emails().put(customer, emailOf(customer, random.nextBoolean()));
            case 3 -> now.orders().put(++serial, new People.Order(customer, total));
            case 4 -> now.orders().put(pick(List.copyOf(now.orders().keySet())), new People.Order(customer, total));
            default -> delete(customer);
        }
    }

    /** Each of her orders goes, or passes to a new customer, rightly or not. */
    private void delete(int customer) {
        now.emails().remove(customer);
        addCustomer();
        int heir = Collections.max(now.emails().keySet());
        now.orders().values().removeIf(order -> order.customer() == customer && random.nextBoolean());
        now.orders()
                .replaceAll((id, order) ->
                        order.customer() == customer ? new People.Order(heir, random.nextBoolean() ? 1 : -1) : order);
    }

    private void erase(int customer, boolean whole) throws IOException, SQLException {
        if (whole) {
            delete(customer);
        } else {
            now.emails().replace(customer, "anonymous@x");
        }
        // Loaded apart, since the run that a killed command made could not be told from the next one's.
        load();
        String words = "erase FILE customers --key id=" + customer + (whole ? " --cascade" : " --columns email")
                + " --reason test";
        if (random.nextInt(3) > 0) {
            expect(0, words);
        } else {
            kill(words);
            call("run FILE");
        }
        Operator.require(
                warehouse.number("select count(*) from dq.erasure where state <> 'done' and pipeline = '" + name + "'")
                        == 0,
                "the erasure is not done");
        for (People run : runs.values()) {
            if (whole) {
                run.erase(
                        customer,
                        requireNonNull(everHers.get(customer)),
                        now.orders().keySet());
            } else {
                run.emails().replace(customer, now.emails().getOrDefault(customer, ""));
            }
        }
        if (whole) {
            everHers.remove(customer);
        }
        for (String relation : warehouse.list(
                "select oid::regclass::text from pg_class where relkind in ('r', 'v') and relnamespace::regnamespace::text ~ '^"
                        + name + "(_|$)'",
                row -> row.getString(1))) {
            Operator.require(
                    warehouse.number("select count(*) from " + relation + " t where t::text like '%person-" + customer
                                    + "-%'")
                            == 0,
                    relation + " still has customer " + customer);
        }
        for (Map.Entry<Long, People> run : runs.entrySet()) {
            require(
                    run.getValue(),
                    name + "_raw",
                    "(select * from %%s where _penstock_added <= %d and %1$d < coalesce(_penstock_removed, 1e9)) t"
                            .formatted(run.getKey()),
                    "run " + run.getKey());
        }
        look();
    }

    /** Once the ledger has the request, at a moment that the seed picks. */
    private void kill(String words) throws IOException, SQLException {
        String requests = "select count(*) from dq.erasure where pipeline = '" + name + "'";
        long before = warehouse.number(requests);
        Process process = command.start(path.resolveSibling("home"), arguments(words));
        while (warehouse.number(requests) == before && process.isAlive()) {
            Pause.of(Duration.ofMillis(10));
        }
        boolean inTransaction = random.nextBoolean();
        while (inTransaction
                && process.isAlive()
                && warehouse.number(
                                "select count(*) from pg_locks where mode = 'RowExclusiveLock' and relation = '" + name
                                        + "_raw.customers'::regclass and database = (select oid from pg_database where datname = current_database())")
                        == 0) {
            Pause.of(Duration.ofMillis(2));
        }
        Pause.of(Duration.ofMillis(random.nextInt(inTransaction ? 200 : 1500)));
        log.add("$ penstock " + words + (process.isAlive() ? ", killed" : ", which ended first"));
        process.destroyForcibly().onExit().join();
    }

    private void load() throws SQLException {
        source.execute("""
            begin; update %1$s.flags set raised = %2$b;
            create temp table c on commit drop as values %3$s; create temp table o on commit drop as values %4$s;
            delete from %1$s.customers where id not in (select column1 from c); delete from %1$s.orders where id not in (select column1 from o);
            insert into %1$s.customers select * from c except select * from %1$s.customers on conflict (id) do update set email = excluded.email;
            insert into %1$s.orders select * from o except select * from %1$s.orders on conflict (id) do update set customer = excluded.customer, total = excluded.total;
            commit""".formatted(
                        name,
                        raised,
                        now.emails().entrySet().stream()
                                .map(row -> "(" + row.getKey() + ", '" + row.getValue() + "')")
                                .collect(joining(", ")),
                        now.orderRows().stream()
                                .map(row -> "(" + row.replace(' ', ',') + ")")
                                .collect(joining(", "))));
        log.add("* the source has " + now);
        int status = call("run FILE");
        now.emails().keySet().forEach(id -> everHers.computeIfAbsent(id, any -> new HashSet<>()));
        now.orders()
                .forEach((id, order) ->
                        requireNonNull(everHers.get(order.customer())).add(id));
        long newest = warehouse.number("select max(run_id) from dq.run where pipeline = '" + name + "'");
        People sorted = now.sortedOut(published.isEmpty() ? People.none() : shown());
        Operator.require(
                status == (raised ? 1 : 0) && runs.getOrDefault(newest, sorted).equals(sorted),
                "the load ended with " + status + ", and run " + newest + " should be " + sorted);
        if (runs.putIfAbsent(newest, sorted) == null && !raised) {
            published.add(newest);
        }
        look();
    }

    private People shown() {
        return requireNonNull(runs.get(published.getLast()));
    }

    private void look() throws SQLException {
        require(shown(), name, "%s", "readers");
        for (Map.Entry<String, Long> pin : pins.entrySet()) {
            require(requireNonNull(runs.get(pin.getValue())), name + "_" + pin.getKey(), "%s", pin.getKey());
        }
    }

    /** @param rows an item for FROM, of the table's name */
    private void require(People expected, String schema, String rows, String who) throws SQLException {
        Map<String, List<String>> tables = Map.of(
                "customers id, coalesce(email, '')",
                expected.customerRows(),
                "orders id, coalesce(customer, 0), total",
                expected.orderRows(),
                "spend id, coalesce(email, ''), total",
                expected.spendRows());
        for (Map.Entry<String, List<String>> table : tables.entrySet()) {
            String[] parts = table.getKey().split(" ", 2);
            List<String> found = warehouse.list(
                    "select concat_ws(' ', " + parts[1] + ") from " + rows.formatted(schema + "." + parts[0])
                            + " order by id",
                    row -> row.getString(1));
            Operator.require(
                    found.equals(table.getValue()),
                    who + ": " + parts[0] + " has " + found + ", not " + table.getValue());
        }
    }

    private List<String> arguments(String words) {
        return Stream.of(words.split(" ", -1))
                .map(word -> word.equals("FILE") ? path.toString() : word)
                .toList();
    }

    private int call(String words) {
        InProcess.Result result = command.call(path.resolveSibling("home"), arguments(words));
        log.add("$ penstock " + words + "\n" + result.output().indent(4).stripTrailing());
        return result.status();
    }

    private void expect(int status, String words) {
        int actual = call(words);
        Operator.require(actual == status, "`" + words + "` ended with " + actual + ", not " + status);
    }

    @Override
    public List<String> log() {
        return log;
    }

    @Override
    public void cleanUp() throws SQLException {
        call("remove FILE --yes");
        source.execute("drop schema " + name + " cascade");
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
