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
import dev.heddle.runtime.Batch;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** Takes a PNG or JPEG through a median filter, equalisation, a blur and Sobel's edges, in colour. Writes three stages. */
public final class Photo {
    private static final int[] BINOMIAL = {1, 4, 6, 4, 1};

    private Photo() {}

    /** Red, green and blue side by side, each from 0 to 255, as in all the images that follow. */
    @Stencil
    static short unpack(int[][] rgb, @Index int y, @Index int x, @Index int colour) {
        return (short) (rgb[y][x] >> (16 - 8 * colour) & 255);
    }

    @Stencil
    static int pack(short[][][] image, @Index int y, @Index int x) {
        return image[y][x][0] << 16 | image[y][x][1] << 8 | image[y][x][2];
    }

    /** Of nine cells: the middle one of the rows' greatest minimum, middle median and least maximum. */
    @Stencil
    static short median(@Boundary(Edge.CLAMP) short[][][] image, @Index int y, @Index int x, @Index int colour) {
        int low = 0;
        int high = 255;
        int[] middles = new int[3];
        for (int i = 0; i < 3; i++) {
            int a = image[y + i - 1][x - 1][colour],
                    b = image[y + i - 1][x][colour],
                    c = image[y + i - 1][x + 1][colour];
            low = Math.max(low, Math.min(a, Math.min(b, c)));
            high = Math.min(high, Math.max(a, Math.max(b, c)));
            middles[i] = middle(a, b, c);
        }
        return (short) middle(low, middle(middles[0], middles[1], middles[2]), high);
    }

    private static int middle(int a, int b, int c) {
        return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
    }

    @Histogram
    static int levels(short[][][] image, @Index int y, @Index int x, @Index int colour) {
        return image[y][x][colour];
    }

    @Scan(Op.SUM)
    static long atMost(long[] counts, @Index int level) {
        return counts[level];
    }

    /** The share of the values, of any colour, that are no greater than this one. */
    @Stencil
    static short equalise(short[][][] image, long[] atMost, @Index int y, @Index int x, @Index int colour) {
        return (short) (255.0 * atMost[image[y][x][colour]] / atMost[255]);
    }

    @Stencil
    static short blur(@Boundary(Edge.MIRROR) short[][][] image, @Index int y, @Index int x, @Index int colour) {
        int sum = 128;
        for (int i = 0; i < BINOMIAL.length; i++) {
            for (int j = 0; j < BINOMIAL.length; j++) {
                sum += BINOMIAL[i] * BINOMIAL[j] * image[y + i - 2][x + j - 2][colour];
            }
        }
        return (short) (sum >> 8);
    }

    @Stencil
    static short sobel(@Boundary(Edge.CLAMP) short[][][] p, @Index int y, @Index int x, @Index int colour) {
        int right = p[y - 1][x + 1][colour]
                + 2 * p[y][x + 1][colour]
                + p[y + 1][x + 1][colour]
                - p[y - 1][x - 1][colour]
                - 2 * p[y][x - 1][colour]
                - p[y + 1][x - 1][colour];
        int down = p[y + 1][x - 1][colour]
                + 2 * p[y + 1][x][colour]
                + p[y + 1][x + 1][colour]
                - p[y - 1][x - 1][colour]
                - 2 * p[y - 1][x][colour]
                - p[y - 1][x + 1][colour];
        return (short) Math.min(255, (int) Math.sqrt(right * right + down * down));
    }

    /**
     * The pixels after each stage, by its name. On the CPU, an image that is made and closed inside the batch is held only a few
     * rows at a time. The median must wait whole for its histogram.
     */
    @SuppressWarnings("try") // A batch need only be open.
    static Map<String, int[][]> develop(Device device, int[][] pixels) {
        int rows = pixels.length, columns = pixels[0].length;
        print("Developing %d x %d pixels on %s", columns, rows, device.name());
        long start = System.nanoTime();
        PhotoKernels kernels = PhotoKernels.on(device);
        Map<String, Grid<int[][]>> stages = new TreeMap<>();
        try (Grid<int[][]> rgb = device.copyOf(pixels);
                Batch batch = device.batch();
                Grid<short[][][]> colours =
                        kernels.within(Region.of(rows, columns, 3)).unpack(rgb);
                Grid<short[][][]> clean = kernels.median(colours);
                Grid<short[][][]> equalised = kernels.equalise(clean, kernels.atMost(kernels.levels(256, clean)));
                Grid<short[][][]> blurred = kernels.blur(equalised);
                Grid<short[][][]> edges = kernels.sobel(blurred)) {
            stages.put("1-median", kernels.pack(clean));
            stages.put("2-equalised", kernels.pack(equalised));
            stages.put("3-edges", kernels.pack(edges));
        }
        Map<String, int[][]> pictures = new TreeMap<>();
        stages.forEach((name, stage) -> pictures.put(name, stage.toArray()));
        printRate(start, (double) rows * columns, "pixels");
        return pictures;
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
            int[][] picture = stage.getValue();
            Path output = directory.resolve(stem + "-" + stage.getKey() + ".png");
            Pictures.write(output, picture.length, picture[0].length, (y, x) -> picture[y][x]);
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
