package dev.heddle.examples;

import static dev.heddle.examples.Console.print;
import static dev.heddle.examples.Console.printRate;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Histogram;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Scan;
import dev.heddle.annotations.Stencil;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** Takes a PNG or JPEG to grey, and through a median filter, equalisation, a blur and Sobel's edges. Writes each stage. */
public final class Photo {
    private static final int[] BINOMIAL = {1, 4, 6, 4, 1};

    private Photo() {}

    /** From 0 to 255, as in all the grids that follow. */
    @Stencil
    static int grey(int[][] rgb, @Index int y, @Index int x) {
        int pixel = rgb[y][x];
        return (77 * (pixel >> 16 & 255) + 150 * (pixel >> 8 & 255) + 29 * (pixel & 255) + 128) >> 8;
    }

    /** Of nine cells: the middle one of the rows' greatest minimum, middle median and least maximum. */
    @Stencil
    static int median(@Boundary(Edge.CLAMP) int[][] image, @Index int y, @Index int x) {
        int low = 0;
        int high = 255;
        int[] middles = new int[3];
        for (int i = 0; i < 3; i++) {
            int a = image[y + i - 1][x - 1], b = image[y + i - 1][x], c = image[y + i - 1][x + 1];
            low = Math.max(low, Math.min(a, Math.min(b, c)));
            high = Math.min(high, Math.max(a, Math.max(b, c)));
            middles[i] = middle(a, b, c);
        }
        return middle(low, middle(middles[0], middles[1], middles[2]), high);
    }

    private static int middle(int a, int b, int c) {
        return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
    }

    @Histogram
    static int levels(int[][] image, @Index int y, @Index int x) {
        return image[y][x];
    }

    @Scan(Op.SUM)
    static long atMost(long[] counts, @Index int level) {
        return counts[level];
    }

    /** The share of the pixels that are no brighter than this one. */
    @Stencil
    static int equalise(int[][] image, long[] atMost, @Index int y, @Index int x) {
        return (int) (255.0 * atMost[image[y][x]] / atMost[255]);
    }

    @Stencil
    static int blur(@Boundary(Edge.MIRROR) int[][] image, @Index int y, @Index int x) {
        int sum = 128;
        for (int i = 0; i < BINOMIAL.length; i++) {
            for (int j = 0; j < BINOMIAL.length; j++) {
                sum += BINOMIAL[i] * BINOMIAL[j] * image[y + i - 2][x + j - 2];
            }
        }
        return sum >> 8;
    }

    @Stencil
    static int sobel(@Boundary(Edge.CLAMP) int[][] p, @Index int y, @Index int x) {
        int right = p[y - 1][x + 1]
                + 2 * p[y][x + 1]
                + p[y + 1][x + 1]
                - p[y - 1][x - 1]
                - 2 * p[y][x - 1]
                - p[y + 1][x - 1];
        int down = p[y + 1][x - 1]
                + 2 * p[y + 1][x]
                + p[y + 1][x + 1]
                - p[y - 1][x - 1]
                - 2 * p[y - 1][x]
                - p[y - 1][x + 1];
        return Math.min(255, (int) Math.sqrt(right * right + down * down));
    }

    /** The grey levels after each stage, by its name. */
    static Map<String, int[][]> develop(Device device, int[][] pixels) {
        print("Developing %d x %d pixels on %s", pixels[0].length, pixels.length, device.name());
        long start = System.nanoTime();
        PhotoKernels kernels = PhotoKernels.on(device);
        Grid<int[][]> clean = kernels.median(kernels.grey(device.copyOf(pixels)));
        Grid<int[][]> equalised = kernels.equalise(clean, kernels.atMost(kernels.levels(256, clean)));
        Grid<int[][]> blurred = kernels.blur(equalised);
        Grid<int[][]> edges = kernels.sobel(blurred);
        Map<String, int[][]> stages = new TreeMap<>(Map.of(
                "1-median",
                clean.toArray(),
                "2-equalised",
                equalised.toArray(),
                "3-blurred",
                blurred.toArray(),
                "4-edges",
                edges.toArray()));
        printRate(start, (double) clean.size(), "pixels");
        return stages;
    }

    static void run(Device device, Path file, Path directory) throws IOException {
        int[][] pixels;
        try {
            pixels = Pictures.read(file);
        } catch (IOException e) {
            throw new IOException(
                    "Cannot read " + file + ": " + (Files.exists(file) ? e.getMessage() : "there is no such file"), e);
        }
        String stem = file.getFileName().toString().replaceFirst("\\.[^.]*$", "");
        for (Map.Entry<String, int[][]> stage : develop(device, pixels).entrySet()) {
            int[][] levels = stage.getValue();
            Path output = directory.resolve(stem + "-" + stage.getKey() + ".png");
            Pictures.write(output, levels.length, levels[0].length, (y, x) -> levels[y][x] * 0x010101);
        }
    }

    public static void main(String[] arguments) {
        if (arguments.length != 1) {
            System.err.println("Name one PNG or JPEG file.");
            System.exit(2);
        }
        try (Device device = Device.open()) {
            run(device, Path.of(arguments[0]), Path.of(""));
        } catch (IOException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }
}
