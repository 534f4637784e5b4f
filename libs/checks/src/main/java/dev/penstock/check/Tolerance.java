package dev.penstock.check;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.yaml.Value;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An allowance: an amount, or a percentage of some whole.
 *
 * @param atLeast what a percentage allows however small the whole is
 */
public record Tolerance(
        BigDecimal amount, boolean percent, @Nullable Long atLeast) {
    public static final Tolerance OF_QUARANTINE = new Tolerance(BigDecimal.valueOf(5), true, 10L);
    public static final Tolerance NONE = new Tolerance(BigDecimal.ZERO, false);

    private static final Pattern FORM = Pattern.compile("(\\d{1,18}(?:\\.\\d{1,18})?)\\s*(%?)");

    public Tolerance(BigDecimal amount, boolean percent) {
        this(amount, percent, null);
    }

    public static Tolerance usualFor(Severity severity) {
        return severity == Severity.QUARANTINE ? OF_QUARANTINE : NONE;
    }

    public BigDecimal of(BigDecimal whole) {
        return percent
                ? amount.multiply(whole.abs()).movePointLeft(2).max(BigDecimal.valueOf(requireNonNullElse(atLeast, 0L)))
                : amount;
    }

    public boolean allows(BigDecimal excess, BigDecimal whole) {
        return excess.compareTo(of(whole)) <= 0;
    }

    public boolean allows(long failed, long examined) {
        return allows(BigDecimal.valueOf(failed), BigDecimal.valueOf(examined));
    }

    public String describe() {
        return (atLeast == null ? "" : atLeast + " rows or ") + amount.toPlainString() + (percent ? "%" : "");
    }

    public static Tolerance read(Value value) {
        Matcher form = FORM.matcher(value.text().strip());
        if (!form.matches()) {
            throw value.error("cannot be " + value.text(), "Write a number, such as 5, or a share, such as 0.5%.");
        }
        return new Tolerance(new BigDecimal(form.group(1)), !form.group(2).isEmpty());
    }
}
