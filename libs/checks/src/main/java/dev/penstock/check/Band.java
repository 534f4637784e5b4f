package dev.penstock.check;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Optional;
import java.util.regex.Pattern;

/** What is usual for a figure. The ledger has it only in a result's words, so they are written and read here. */
public record Band(BigDecimal middle, BigDecimal margin) {
    private static final Pattern WORDS = Pattern.compile("usually (-?[\\d.,]*\\d) give or take ([\\d.,]*\\d)");

    public static Optional<Band> in(String detail) {
        return WORDS.matcher(detail)
                .results()
                .findFirst()
                .map(found -> new Band(number(found.group(1)), number(found.group(2))));
    }

    private static BigDecimal number(String digits) {
        return new BigDecimal(digits.replace(",", ""));
    }

    public String describe() {
        return "usually " + Finding.plain(middle) + " give or take " + Finding.plain(margin.round(new MathContext(4)));
    }

    public BigDecimal low() {
        return middle.subtract(margin);
    }

    public BigDecimal high() {
        return middle.add(margin);
    }
}
