package dev.penstock.connector;

import dev.penstock.ledger.Progress;
import java.util.List;

/** For a source that has nothing to turn on. */
public record NoTracking(List<Finding> status) implements Tracking {

    @Override
    public List<String> scriptToEnable() {
        return List.of();
    }

    @Override
    public List<String> scriptToDisable() {
        return List.of();
    }

    @Override
    public void enable(Progress progress) {}

    @Override
    public void disable() {}
}
