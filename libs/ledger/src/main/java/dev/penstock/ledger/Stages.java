package dev.penstock.ledger;

import java.util.Optional;

/** {@code dq.stage}: the run that each stage of the {@code stages} gate holds. */
public record Stages(Records records) {
    public String schemaOf(int stage) {
        return records.pipeline() + "_stage" + stage;
    }

    public boolean exists(int stage) {
        return records.first("select stage from dq.stage where stage = ? and pipeline = ?", row -> true, stage)
                .isPresent();
    }

    /** Empty once that run has expired. */
    public Optional<Long> runIn(int stage) {
        return records.first("""
                select s.run_id from dq.stage s join dq.run r on r.pipeline = s.pipeline and r.run_id = s.run_id
                where r.state <> 'expired' and s.stage = ? and s.pipeline = ?""", row -> row.number(1), stage);
    }

    public void add(int stage) {
        records.execute("insert into dq.stage (stage, pipeline) values (?, ?)", stage);
    }

    public void hold(int stage, long run) {
        records.execute("update dq.stage set run_id = ? where stage = ? and pipeline = ?", run, stage);
    }

    public void holdNothing(int stage) {
        records.execute("update dq.stage set run_id = null where stage = ? and pipeline = ?", stage);
    }

    public void remove(int stage) {
        records.execute("delete from dq.stage where stage = ? and pipeline = ?", stage);
    }
}
