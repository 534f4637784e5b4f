package dev.penstock.publish.gate;

import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Records;

/** Told of each move of the gate, by whoever holds the publisher's lease. */
public interface GateListener {

    /** Stops what reads the readers' schema table by table, if it can. False while any of that goes on. */
    boolean makeWay(Lease lease);

    void beforeMove(Lease lease);

    /** In the transaction that logs the move. */
    void moved(Records records, long run);
}
