package dev.heddle.examples;

import com.drew.imaging.ImageMetadataReader;
import com.drew.imaging.ImageProcessingException;
import com.drew.metadata.exif.ExifIFD0Directory;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntBinaryOperator;
import javax.imageio.ImageIO;

/** Reads and writes the examples' images. A pixel is 0xRRGGBB. */
final class Pictures {
    private Pictures() {}

    /** The rows of a PNG or JPEG as a viewer shows them: upright, and laid over white. */
    static int[][] read(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        BufferedImage stored = ImageIO.read(new ByteArrayInputStream(bytes));
        if (stored == null) {
            throw new IOException("it is not a PNG or JPEG");
        }
        BufferedImage image = overWhite(stored);
        int orientation = orientation(bytes), height = image.getHeight(), width = image.getWidth();
        boolean sideways = orientation > 4;
        boolean bottomFirst = Set.of(3, 4, 6, 7).contains(orientation);
        boolean rightFirst = Set.of(2, 3, 7, 8).contains(orientation);
        int[][] rows = sideways ? new int[width][height] : new int[height][width];
        int[] line = new int[width];
        for (int y = 0; y < height; y++) {
            image.getRaster().getDataElements(0, bottomFirst ? height - 1 - y : y, width, 1, line);
            for (int x = 0; x < width; x++) {
                rows[sideways ? x : y][sideways ? y : x] = line[rightFirst ? width - 1 - x : x];
            }
        }
        return rows;
    }

    /** Exif's number for the way in which the camera was held, or 1 for upright. */
    private static int orientation(byte[] file) throws IOException {
        try {
            return Optional.ofNullable(ImageMetadataReader.readMetadata(new ByteArrayInputStream(file))
                            .getFirstDirectoryOfType(ExifIFD0Directory.class))
                    .map(exif -> exif.getInteger(ExifIFD0Directory.TAG_ORIENTATION))
                    .orElse(1);
        } catch (ImageProcessingException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static BufferedImage overWhite(BufferedImage stored) {
        BufferedImage image = new BufferedImage(stored.getWidth(), stored.getHeight(), BufferedImage.TYPE_INT_RGB);
        ColorModel model = stored.getColorModel();
        if (model.getColorSpace().getType() == ColorSpace.TYPE_RGB) {
            Graphics2D graphics = image.createGraphics();
            graphics.drawImage(stored, 0, 0, Color.WHITE, null);
            graphics.dispose();
            return image;
        }
        // Java 2D would take greys and printing inks for linear light, and brighten them.
        for (int y = 0; y < image.getHeight(); y++) {
            for (int x = 0; x < image.getWidth(); x++) {
                float[] c = model.getNormalizedComponents(stored.getRaster().getDataElements(x, y, null), null, 0);
                if (c.length == 4) {
                    image.setRGB(x, y, rgb((1 - c[0]) * (1 - c[3]), (1 - c[1]) * (1 - c[3]), (1 - c[2]) * (1 - c[3])));
                } else {
                    image.setRGB(x, y, 0x010101 * channel(model.hasAlpha() ? 1 - c[1] * (1 - c[0]) : c[0]));
                }
            }
        }
        return image;
    }

    /** Writes a PNG, given the pixel at each row and column. */
    static void write(Path file, int rows, int columns, IntBinaryOperator pixel) throws IOException {
        BufferedImage image = new BufferedImage(columns, rows, BufferedImage.TYPE_INT_RGB);
        for (int y = 0; y < rows; y++) {
            for (int x = 0; x < columns; x++) {
                image.setRGB(x, y, pixel.applyAsInt(y, x));
            }
        }
        try (OutputStream out = Files.newOutputStream(file)) {
            ImageIO.write(image, "png", out);
        }
        Console.print("Wrote %s", file.toAbsolutePath());
    }

    /** From black at 0, through red and yellow, to white at 1. */
    static int glow(double level) {
        return rgb(3 * level, 3 * level - 1, 3 * level - 2);
    }

    /** From blue at -1, through white, to red at 1. */
    static int signed(double level) {
        return rgb(1 + level, 1 - Math.abs(level), 1 - level);
    }

    private static int rgb(double red, double green, double blue) {
        return channel(red) << 16 | channel(green) << 8 | channel(blue);
    }

    private static int channel(double level) {
        return (int) Math.round(255 * Math.max(0, Math.min(level, 1)));
    }
}
