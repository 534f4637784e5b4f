package dev.penstock.cli.doctor;

import dev.penstock.cli.doctor.finding.Finding;
import dev.penstock.cli.doctor.finding.ServerExam;
import dev.penstock.cli.init.DbtProfile;
import dev.penstock.pipeline.DbtSpec;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.pipeline.TransformSpec;
import dev.penstock.warehouse.Warehouse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The grants that dbt's login and Penstock's need from each other. */
record DbtExam(Pipeline pipeline, TransformSpec transform, DbtSpec dbt, ServerExam server, Warehouse warehouse) {
    List<Finding> findings() {
        Map<String, String> environment = new HashMap<>();
        Stream.of(transform.inherited(), transform.settings())
                .forEach(given -> given.forEach((name, value) -> environment.put(name, value.reveal())));
        DbtProfile profile = DbtProfile.read(
                dbt.project(),
                dbt.option("--profiles-dir").map(transform.directory()::resolve),
                dbt.option("--target"),
                environment);
        String own = warehouse.database().spec().user();
        Optional<String> login = profile.setting("user", "username", "UID").filter(user -> !user.equals(own));
        if (login.isEmpty() || own == null) {
            return List.of(Finding.ok("login", "its profile names no other than Penstock's"));
        }
        Stream<String> written = Stream.concat(
                profile.setting("schema").stream(),
                pipeline.warehouseSources().stream()
                        .flatMap(source -> source.tables().stream())
                        .map(TableSpec::origin)
                        .flatMap(origin -> origin instanceof TableSpec.WholeSchema whole
                                ? Stream.of(whole.schema())
                                : origin instanceof TableSpec.Relation relation
                                        ? relation.schema().stream()
                                        : Stream.empty()));
        return warehouse
                .database()
                .with(session -> Stream.concat(
                                pipeline.outsideSources().stream()
                                        .limit(1)
                                        .map(any -> server.mayRead(session, login.get(), own, pipeline.nextSchema())),
                                written.distinct().map(schema -> server.mayRead(session, own, login.get(), schema)))
                        .toList());
    }
}
