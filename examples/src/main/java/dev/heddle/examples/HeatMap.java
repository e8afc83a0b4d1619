package dev.heddle.examples;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.imageio.ImageIO;

/** Draws temperatures as a PNG, from black through red and yellow to white. */
final class HeatMap {
    private HeatMap() {}

    static void write(float[][] plate, float coldest, float hottest, Path file) throws IOException {
        BufferedImage image = new BufferedImage(plate[0].length, plate.length, BufferedImage.TYPE_INT_RGB);
        for (int y = 0; y < plate.length; y++) {
            for (int x = 0; x < plate[y].length; x++) {
                float glow = 3 * (plate[y][x] - coldest) / (hottest - coldest);
                image.setRGB(x, y, channel(glow) << 16 | channel(glow - 1) << 8 | channel(glow - 2));
            }
        }
        try (OutputStream out = Files.newOutputStream(file)) {
            ImageIO.write(image, "png", out);
        }
    }

    private static int channel(float level) {
        return Math.round(255 * Math.max(0, Math.min(level, 1)));
    }
}
