package dev.heddle.runtime.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    private static final String NAME = "heddle.test.setting";

    @AfterEach
    void clear() {
        System.clearProperty(NAME);
    }

    @Test
    void anAbsentPropertyHasItsDefault() {
        assertThat(Settings.flag(NAME, true)).isTrue();
        assertThat(Settings.flag(NAME, false)).isFalse();
        assertThat(Settings.number(NAME, 7, 1, 9)).isEqualTo(7);
    }

    @ParameterizedTest
    @CsvSource({"'',true", "TRUE,true", "' False ',false"})
    void aFlagMayBeBareOrInAnyCase(String text, boolean expected) {
        System.setProperty(NAME, text);

        assertThat(Settings.flag(NAME, !expected)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"0,0", "' 9 ',9"})
    void aNumberMayLieOnEitherBound(String text, int expected) {
        System.setProperty(NAME, text);

        assertThat(Settings.number(NAME, 7, 0, 9)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"off", "-1", "10", "1.5", "4294967297", "99999999999999999999"})
    void anyOtherValueIsRefusedByName(String text) {
        System.setProperty(NAME, text);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> Settings.flag(NAME, true))
                .withMessage(NAME + " is '" + text + "', not true or false");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Settings.number(NAME, 7, 0, 9))
                .withMessage(NAME + " is '" + text + "', not a whole number from 0 to 9");
    }
}
