package dev.penstock.connector.jdbc;

/** A value that its column's type cannot hold. Whoever reads the table adds the column and the row. */
public final class UnfitValue extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final String problem;
    final String fix;

    public UnfitValue(String problem, String fix) {
        super(problem, null, false, false);
        this.problem = problem;
        this.fix = fix;
    }
}
