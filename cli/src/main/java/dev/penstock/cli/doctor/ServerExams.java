package dev.penstock.cli.doctor;

import dev.penstock.cli.doctor.fabric.FabricExam;
import dev.penstock.cli.doctor.finding.ServerExam;
import dev.penstock.cli.doctor.postgres.PostgresExam;
import dev.penstock.cli.doctor.sqlserver.SqlServerExam;
import dev.penstock.pipeline.DatabaseSpec;

/** The exam for each kind of database that can be a warehouse. */
public final class ServerExams {
    private ServerExams() {}

    public static ServerExam of(DatabaseSpec.Kind kind) {
        return switch (kind) {
            case POSTGRES -> new PostgresExam();
            case SQLSERVER -> new SqlServerExam();
            case FABRIC -> new FabricExam();
            case MYSQL, JDBC -> throw new IllegalArgumentException("No exam for " + kind);
        };
    }
}
