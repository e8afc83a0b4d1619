package dev.heddle.it.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.heddle.library.Npy;
import dev.heddle.library.Vtk;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@link Npy} and {@link Vtk} refuse, and how they say so. */
class BadFilesTest {
    private static final String SOUND = "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }";

    private final Device device = Device.open("cpu");

    @TempDir
    private Path directory;

    record Drop(float size, Parcel.Phase phase) {}

    @AfterEach
    void close() {
        device.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            <f4    ; <f8                      ; it holds float64, not float. Read it as double, or convert it
            <f4    ; <u4                      ; it holds uint32, not float. Java has no such type
            <f4    ; <c8                      ; complex64
            <f4    ; |O                       ; it holds '|O', which is no type of number
            <f4    ; <M8[s]                   ; no type of number
            <f4    ; |V999999999              ; claims cells of more than
            '<f4'  ; [('h', '<f4')]           ; it holds records of h, but a float[][] holds no records
            '<f4'  ; [('h', '<f4', (2,))]     ; a field that is an array
            '<f4'  ; 4                        ; the descr in its header is no type
            (2, 3) ; (6,)                     ; float32 of shape [6], which has 1 dimensions, but a float[][] has 2
            (2, 3) ; ()                       ; has 0 dimensions
            (2, 3) ; (2, -3)                  ; its axis 1 has -3 cells
            (2, 3) ; (4294967298, 3)          ; its axis 0 has 4294967298 cells
            (2, 3) ; (2147483647, 2147483647) ; cut off after 111 bytes, and its shape [2147483647, 2147483647] needs 18446744056529682523
            (2, 3) ; (2, 99999999999999999999); makes no sense at "99999
            (2, 3) ; (2, '3')                 ; not made of numbers
            (2, 3) ; (2.0, 3)                 ; makes no sense at ".0, 3)
            False  ; 0                        ; no proper fortran_order
            shape  ; size                     ; no proper shape
            }      ; ``                       ; its header ends too soon
            }      ; } + x()                  ; makes no sense at "+ x()"
            """)
    void aWrongHeaderIsNamed(String sound, String wrong, String cause) throws IOException {
        assertRefused(NpyBytes.of(SOUND.replace(sound, wrong), new byte[24]), float[][].class, cause);
    }

    @Test
    void otherFilesAreNamed() throws IOException {
        assertRefused(latin("1.0,2.0\n3.0,4.0\n"), float[][].class, "not a .npy file");
        assertRefused(latin("PK\3\4\24\0\0\0"), float[][].class, "numpy.savez");
        assertRefused(latin("\u0093NUMPY\4\0\0\0"), float[][].class, "format 4.0");
        assertRefused(latin("\u0093NUMPY\2\0\377\377\377\377"), float[][].class, "claims 4294967295 bytes");
        assertRefused(NpyBytes.of("[".repeat(60_000), new byte[0]), float[][].class, "nested more than");
        assertRefused(NpyBytes.of("'" + "\\a".repeat(30_000), new byte[0]), float[][].class, "makes no sense");
        assertThatIOException()
                .isThrownBy(() -> Npy.read(device, float[].class, directory))
                .withMessage(directory + ": it is a directory");
    }

    @Test
    void aFileThatIsCutOffAnywhereIsRefused() throws IOException {
        byte[] whole = NpyBytes.of(SOUND, new byte[24]);
        for (int length = 0; length < whole.length; length++) {
            assertRefused(Arrays.copyOf(whole, length), float[][].class, "cut off after " + length + " bytes");
        }
    }

    @Test
    void aDamagedHeaderIsReadOrRefusedWithTheFilesName() throws IOException {
        Random random = new Random(1);
        int refused = 0;
        for (int trial = 0; trial < 1000; trial++) {
            byte[] bytes = NpyBytes.of(SOUND, new byte[24]);
            bytes[random.nextInt(bytes.length - 24)] =
                    (byte) (trial % 2 == 0 ? random.nextInt() : SOUND.charAt(random.nextInt(SOUND.length())));
            Path file = Files.write(directory.resolve("u.npy"), bytes);
            try (Grid<float[][]> grid = Npy.read(device, float[][].class, file)) {
                assertThat(grid.size()).isLessThanOrEqualTo(6);
            } catch (IOException e) {
                assertThat(e).hasMessageStartingWith(file + ": it");
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(900);
    }

    @Test
    void otherWritersHeadersAreRead() throws IOException {
        String header = "{\"shape\":(1L,2L,),\t\"fortran_order\" : False,\"descr\":\"b1\"}\r\n";
        Path file = Files.write(directory.resolve("u.npy"), NpyBytes.of(header, new byte[] {0, 2, 9}));
        assertThat(Npy.read(device, boolean[][].class, file).toArray()).isDeepEqualTo(new boolean[][] {{false, true}});
    }

    @Test
    void recordsMustHaveTheSameFields() throws IOException {
        String drops = SOUND.replace("'<f4'", "[('size', '<f4'), ('phase', '<i4')]");
        byte[] cells = new byte[128];
        assertRefused(
                NpyBytes.of(SOUND, cells), Drop[][].class, "float32, but a Drop[][] holds records of size, phase");
        assertRefused(NpyBytes.of(drops.replace("size", "mass"), cells), Drop[][].class, "records of mass, phase, but");
        assertRefused(
                NpyBytes.of(drops.replace(")]", "), ('z', 'i1')]"), cells), Drop[][].class, "size, phase, z, but");
        assertRefused(NpyBytes.of(drops.replace("f4", "f8"), cells), Drop[][].class, "its field size holds float64");
        cells[44] = 3;
        assertRefused(NpyBytes.of(drops, cells), Drop[][].class, "phase holds 3, which is no ordinal of Phase");
    }

    @Test
    void anImageRefusesWhatItCannotHold() throws IOException {
        Grid<?> u = device.zeros(float[][].class, 2, 3);
        assertNoImage(0, Map.of("u", u), "spacing is 0.0");
        assertNoImage(Double.NaN, Map.of("u", u), "spacing is NaN");
        assertNoImage(1, Map.of(), "fields is empty");
        assertNoImage(1, Map.of("", u), "is empty");
        assertNoImage(1, Map.of("bell\7", u), "a character that XML cannot hold");
        assertNoImage(1, Map.of("u", u, "v", u.transpose()), "v is Grid<float[][]> [3, 2]");
        assertNoImage(1, Map.of("u", device.zeros(int[][][][].class, 1, 1, 1, 1)), "at most 3 axes");
        assertNoImage(1, Map.of("d.size", u, "d", device.zeros(Drop[][].class, 2, 3)), "both named d.size");
        assertThat(NpyBytes.names(directory)).isEmpty();
    }

    private void assertNoImage(double spacing, Map<String, Grid<?>> fields, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Vtk.write(directory.resolve("u.vti"), spacing, fields))
                .withMessageContaining(cause);
    }

    private void assertRefused(byte[] bytes, Class<?> type, String cause) throws IOException {
        Path file = Files.write(directory.resolve("u.npy"), bytes);
        assertThatIOException()
                .isThrownBy(() -> Npy.read(device, type, file))
                .withMessageStartingWith(file + ": ")
                .withMessageContaining(cause);
    }

    private static byte[] latin(String text) {
        return text.getBytes(StandardCharsets.ISO_8859_1);
    }
}
