package dev.penstock.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectItemTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
    card                                              | card | true
    distinct i."Card"                                 | card | true
    right(card, 4) as [last]                          | last | true
    max(card) pan                                     | pan  | true
    pan = card                                        | pan  | true
    card::text                                        | card | true
    card is distinct from 'x' as odd                  | odd  | true
    (select max(card) from t) as pan                  | pan  | true
    null as card                                      | card | false
    'card' pan                                        | pan  | false
    """)
    void anItemHasItsNameAndWhatItReads(String item, String name, boolean readsCard) {
        SelectItem first =
                SelectItem.in("select " + item + ", 2 from t where card > 0").get(0);
        assertThat(first.name()).isEqualTo(name);
        assertThat(first.reads().contains("card")).isEqualTo(readsCard);
    }

    @Test
    void aUnionsItemsHaveTheNamesOfItsFirstBranch() {
        assertThat(
                        SelectItem.in(
                                "select id, iban as account from a union all select id, card from b union select 1, pan from c"))
                .extracting(SelectItem::name)
                .containsExactly("id", "account", "id", "account", "id", "account");
    }
}
