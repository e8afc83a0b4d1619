package dev.heddle.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.within;

import dev.heddle.runtime.Device;
import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.Raster;
import java.awt.image.WritableRaster;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import javax.imageio.ImageTypeSpecifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PhotoTest {
    private static final int ROWS = 23;
    private static final int COLUMNS = 37;

    @TempDir
    private Path directory;

    /** The first stage is held against a sort, the second against a count, and the last against tables of weights. */
    @Test
    void eachStageAgreesWithAnotherWayToComputeIt() throws IOException {
        BufferedImage noise = new BufferedImage(COLUMNS, ROWS, BufferedImage.TYPE_INT_RGB);
        noise.getRaster()
                .setPixels(
                        0,
                        0,
                        COLUMNS,
                        ROWS,
                        new Random(5).ints(3 * ROWS * COLUMNS, 40, 160).toArray());
        develop(noise, "png");
        Raster median = stage("1-median"), equalised = stage("2-equalised"), edges = stage("3-edges");
        WritableRaster blurred = equalised.createCompatibleWritableRaster();
        int[] levels = median.getPixels(0, 0, COLUMNS, ROWS, (int[]) null);
        int[] binomial = {1, 4, 6, 4, 1}, slope = {-1, 0, 1}, smooth = {1, 2, 1};

        for (int colour = 0; colour < 3; colour++) {
            for (int y = 2; y < ROWS - 2; y++) {
                for (int x = 2; x < COLUMNS - 2; x++) {
                    int level = median.getSample(x, y, colour);
                    int[] nine = noise.getRaster().getSamples(x - 1, y - 1, 3, 3, colour, (int[]) null);
                    Arrays.sort(nine);
                    assertThat(level).isEqualTo(nine[4]);
                    long noBrighter = Arrays.stream(levels)
                            .filter(other -> other <= level)
                            .count();
                    assertThat(equalised.getSample(x, y, colour)).isEqualTo(255 * noBrighter / levels.length);
                    blurred.setSample(
                            x, y, colour, Math.round(weigh(equalised, y, x, colour, binomial, binomial) / 256f));
                }
            }
            for (int y = 3; y < ROWS - 3; y++) {
                for (int x = 3; x < COLUMNS - 3; x++) {
                    double steepness = Math.hypot(
                            weigh(blurred, y, x, colour, smooth, slope), weigh(blurred, y, x, colour, slope, smooth));
                    assertThat(edges.getSample(x, y, colour)).isEqualTo((int) Math.min(255, steepness + 1e-9));
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "jpeg, TYPE_3BYTE_BGR, FF33FF00, 51, 0",
        "png, TYPE_BYTE_INDEXED, FF33FF00, 51, 0",
        "png, TYPE_INT_ARGB, 0033FF00, 255, 255"
    })
    void readsColoursPalettesAndTransparency(String format, String type, String argb, int red, int blue)
            throws Exception {
        BufferedImage image =
                new BufferedImage(1, 1, BufferedImage.class.getField(type).getInt(null));
        image.setRGB(0, 0, Integer.parseUnsignedInt(argb, 16));
        develop(image, format);
        assertThat(stage("1-median").getPixel(0, 0, (double[]) null))
                .containsExactly(new double[] {red, 255, blue}, within(1.0));
    }

    @Test
    void readsGreyWithTransparencyAsItIsStored() throws IOException {
        BufferedImage image = ImageTypeSpecifier.createGrayscale(8, DataBuffer.TYPE_BYTE, false, false)
                .createBufferedImage(2, 1);
        image.getRaster().setPixels(0, 0, 2, 1, new int[] {100, 255, 0, 51});
        develop(image, "png");
        assertThat(stage("1-median").getSamples(0, 0, 2, 1, 0, (int[]) null)).containsExactly(100, 204);
    }

    /** Exif says at which sides of the picture the stored first row and first column belong. */
    @ParameterizedTest
    @CsvSource({"1, 32, 0, 0", "2, 32, 0, 31", "3, 32, 15, 31", "6, 16, 0, 15", "8, 16, 31, 0"})
    void turnsAPhotographUpright(byte orientation, int width, int y, int x) throws IOException {
        BufferedImage image = new BufferedImage(32, 16, BufferedImage.TYPE_3BYTE_BGR);
        image.createGraphics().fillRect(0, 0, 8, 8);
        ByteArrayOutputStream plain = new ByteArrayOutputStream();
        ImageIO.write(image, "jpeg", plain);
        // The start of a JPEG, and an Exif segment with the one tag.
        byte[] head =
                HexFormat.of().parseHex("ffd8ffe100224578696600004d4d002a00000008000101120003000000010000000000000000");
        head[31] = orientation;
        Path file = Files.write(directory.resolve("my photo.jpg"), head);
        Files.write(file, Arrays.copyOfRange(plain.toByteArray(), 2, plain.size()), StandardOpenOption.APPEND);

        develop(file);
        assertThat(stage("1-median").getWidth()).isEqualTo(width);
        assertThat(stage("1-median").getSample(x, y, 0)).isGreaterThan(240);
    }

    @Test
    void saysWhyAFileCannotBeRead() throws IOException {
        Path text = Files.writeString(directory.resolve("notes.png"), "Not an image");
        assertThatIOException()
                .isThrownBy(() -> develop(text))
                .withMessageEndingWith("notes.png: it is not a PNG or JPEG");
        assertThatIOException()
                .isThrownBy(() -> develop(directory.resolve("gone.jpg")))
                .withMessageEndingWith("gone.jpg: there is no such file");
    }

    private static int weigh(Raster image, int y, int x, int colour, int[] down, int[] across) {
        int side = down.length;
        int[] cells = image.getSamples(x - side / 2, y - side / 2, side, side, colour, (int[]) null);
        return IntStream.range(0, cells.length)
                .map(i -> down[i / side] * across[i % side] * cells[i])
                .sum();
    }

    private void develop(BufferedImage image, String format) throws IOException {
        Path file = directory.resolve("my photo." + format);
        assertThat(ImageIO.write(image, format, file.toFile())).isTrue();
        develop(file);
    }

    private void develop(Path file) throws IOException {
        try (Device device = Device.open("cpu")) {
            Photo.run(device, file, directory);
        }
    }

    private Raster stage(String name) throws IOException {
        return ImageIO.read(directory.resolve("my photo-" + name + ".png").toFile())
                .getRaster();
    }
}
