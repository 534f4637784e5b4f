package dev.penstock.torture.model;

import static java.util.Objects.requireNonNull;

import dev.penstock.torture.judge.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** A pipeline of a database and of files, through edits, odd deliveries, decisions and the passing of time. */
public final class Story implements Play {
    private static final int KEEP_DAYS = 30;
    private static final List<String> GATES = List.of("pointer", "stages", "tables");
    private static final List<Drops.Saving> HARMLESS =
            List.copyOf(EnumSet.range(Drops.Saving.PLAIN, Drops.Saving.UTF_16));

    private final Random random;
    private final String name;
    private final Path path;
    private final Sql source;
    private final Sql warehouse;
    private final List<String> log = new ArrayList<>();
    private final Settings file = new Settings();
    private final Shop shop;
    private final Drops drops;
    private final Model model;
    private final Operator operator;

    /** Whether anything has happened that no load has taken. */
    private boolean unloaded;

    public Story(long seed, InProcess command, Sql source, Sql warehouse, Path parent)
            throws IOException, SQLException {
        // Neighbouring seeds would begin alike.
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.name = "p" + seed;
        Path folder = Files.createDirectory(parent.resolve(name));
        this.path = folder.resolve("pipeline.yaml");
        this.source = source;
        this.warehouse = warehouse;
        this.shop = new Shop(source, warehouse, name, random.nextInt(3) == 0 ? 120 : 4);
        this.drops = new Drops(folder, random);
        this.model = new Model(shop, drops, file);
        this.operator = new Operator(command, path, warehouse, name, model, log);
        file.tracked = random.nextInt(3) == 0;
        file.history = random.nextBoolean();
        file.hasModel = random.nextBoolean();
        file.gate = random.nextBoolean() ? GATES.get(0) : pick(GATES);
    }

    @Override
    public Optional<String> play(int events) throws IOException, SQLException {
        try {
            edit(() -> {});
            load();
            for (int played = 0; played < events; played++) {
                Event event = Stream.generate(() -> Event.draw(random))
                        .filter(this::isPossible)
                        .findFirst()
                        .orElseThrow();
                log.add("* " + event.name().toLowerCase(Locale.ROOT).replace('_', ' '));
                happen(event);
                if (unloaded && (random.nextInt(3) > 0 || played == events - 1)) {
                    load();
                }
            }
            return Optional.empty();
        } catch (Operator.Mismatch e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public List<String> log() {
        return log;
    }

    @Override
    public void cleanUp() throws SQLException {
        if (file.tracked) {
            operator.call("tracking disable FILE");
        }
        for (String schema : warehouse.list(
                "select nspname from pg_namespace where nspname ~ '^" + name + "(_|$)'", row -> row.getString(1))) {
            warehouse.execute("drop schema " + schema + " cascade");
        }
        shop.drop();
    }

    private boolean isPossible(Event event) {
        boolean ahead = model.newest().id > model.shown().id;
        return switch (event) {
            case DELETE_MOST_ROWS -> shop.size() >= 100;
            case RELEASE -> ahead && (model.newest().held || model.newest().rolledBack);
            case ACCEPT ->
                !unloaded && model.newest().held && !model.unacceptedRows().isEmpty();
            case ROLL_BACK -> model.canRollBack();
            case RESUME -> model.isPaused();
            case UNPIN -> !model.pins().isEmpty();

            case ARCHIVE_FILES -> !unloaded && !ahead && drops.hasOldFiles();
            case DELIVER_CUT_FILE, DELIVER_CODE_PAGE, RENAME_SOURCE, CHANGE_MODE ->
                !unloaded && model.loss().isEmpty();
            default -> true;
        };
    }

    private void happen(Event event) throws IOException, SQLException {
        boolean before = unloaded;
        unloaded = true;
        switch (event) {
            case CHANGE_ROWS -> {
                String id = shop.anyId(random);
                shop.setAmount(row -> id.equals(row.get("id")), random.nextInt(900));
                shop.insert(random.nextInt(3), 5);
                shop.keepOnly(Math.max(1, shop.size() - random.nextInt(2)));
            }
            case ADD_BAD_ROW -> shop.insert(1, random.nextBoolean() ? 1500 : 5000);
            case FIX_BAD_ROWS ->
                shop.setAmount(row -> requireNonNull(row.get("amount")).length() > 3, 7);
            case CHANGE_MANY_ROWS -> {
                shop.insert(random.nextInt(20) == 0 ? 12_000 : 300, 5);
                shop.setAmount(row -> true, random.nextInt(900));
            }
            case DELETE_MOST_ROWS -> shop.keepOnly(shop.size() / pick(List.of(2, 3, 20)));
            case ADD_OR_DROP_COLUMN -> alter(shop::addOrDropNote);
            case RENAME_COLUMN -> alter(shop::renameLabel);
            case WIDEN_COLUMNS ->
                alter(() -> {
                    if (shop.widen()) {
                        model.retypeAmounts();
                    }
                });
            case DROP_TABLE -> alter(shop::dropExtra);
            case CHANGE_OUTSIDE_TABLE -> shop.raiseRate();
            case DELIVER_FILES, DELIVER_LATE_FILES -> {
                drops.deliverSnapshot(event == Event.DELIVER_LATE_FILES);
                drops.deliverEvents(event == Event.DELIVER_LATE_FILES, file.upserts);
            }
            case DELIVER_FILE_TWICE -> drops.deliverNewestEventsAgain();
            case CORRECT_FILE -> drops.correctNewestSnapshot();
            case SAVE_FILE_AGAIN -> drops.saveNewestSnapshot(pick(HARMLESS));
            case DELIVER_CUT_FILE -> deliverSpoilt(Drops.Saving.CUT);
            case DELIVER_CODE_PAGE -> deliverSpoilt(Drops.Saving.CODE_PAGE);
            case TOGGLE_HISTORY -> edit(() -> file.history ^= true);
            case TOGGLE_EXCLUDE -> edit(() -> file.excludesCard ^= true);
            case TOGGLE_MODEL -> edit(() -> file.hasModel ^= true);
            case EDIT_CHECK -> edit(() -> file.mostAmount = 3000 - file.mostAmount);
            case CHANGE_GATE -> edit(() -> file.gate = pick(GATES));
            case RENAME_SOURCE ->
                tryEdit(() -> file.filesSource = file.filesSource.equals("drops") ? "inbox" : "drops");
            case CHANGE_MODE -> tryEdit(() -> file.upserts ^= true);
            case RESUME -> operator.decide("resume FILE", model::resume);
            case ARCHIVE_FILES, RELEASE, ACCEPT, ROLL_BACK, PIN, UNPIN, LET_TIME_PASS -> {
                unloaded = before;
                operate(event);
            }
        }
    }

    /** Those that give a load nothing to take. */
    private void operate(Event event) throws IOException, SQLException {
        switch (event) {
            case ARCHIVE_FILES -> drops.archive();
            case RELEASE -> operator.decide("release FILE " + model.newest().id, model::release);
            case ACCEPT -> {
                boolean ends = random.nextBoolean();
                String until =
                        ends ? " --until " + LocalDate.now(ZoneOffset.UTC).plusDays(2) : "";
                operator.decide(
                        "accept FILE " + model.newest().id + " --check plausible" + until, () -> model.accept(ends));
            }
            case ROLL_BACK -> rollBack();
            case PIN -> {
                String pin = "pin" + log.size();
                operator.decide("pin FILE " + pin, () -> model.pins().put(pin, model.shown()));
            }
            case UNPIN -> {
                String pin = pick(List.copyOf(model.pins().keySet()));
                operator.decide("unpin FILE " + pin, () -> model.pins().remove(pin));
            }
            default -> {
                int days = pick(List.of(5, 40, 400));
                operator.letPass(days);
                model.letPass(days);
            }
        }
    }

    private void rollBack() throws SQLException {
        long previous = model.previous().id;
        if (operator.call("rollback FILE " + previous + " --reason test") == 0) {
            model.rollBack();

        } else {
            Operator.require(
                    model.previous().daysUnshown >= KEEP_DAYS,
                    "the run before the published one should have been kept");
        }
        operator.look();
    }

    private void load() throws SQLException {
        if (operator.run()) {
            unloaded = false;
        } else if (random.nextInt(4) > 0) {
            operator.migrate(random.nextInt(3) > 0, shop.label());
            unloaded = false;
        }
    }

    /** It may be refused or held. Then it comes whole. */
    private void deliverSpoilt(Drops.Saving how) throws IOException, SQLException {
        drops.deliverSnapshot(false);
        drops.saveNewestSnapshot(how);
        Operator.require(operator.call("run FILE") != 0, "the spoilt file should not have passed");
        operator.look();
        drops.saveNewestSnapshot(Drops.Saving.PLAIN);
        load();
    }

    /** The load may keep the rows of archived files, or stop; then the edit is undone. */
    private void tryEdit(Runnable toggle) throws IOException, SQLException {
        edit(toggle);
        int status = operator.call("run FILE");
        if (status == 2) {
            operator.look();
            edit(toggle);
            load();
        } else {
            operator.loaded(status);
            unloaded = false;
        }
    }

    private interface Alteration {
        void run() throws SQLException;
    }

    private void alter(Alteration change) throws SQLException {
        change.run();
        track();
    }

    private void edit(Runnable change) throws IOException {
        change.run();
        Files.writeString(path, file.yaml(name, source.login(), warehouse.login(), shop.rates()));
        track();
    }

    private void track() {
        if (file.tracked) {
            operator.expect(0, "tracking enable FILE");
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
