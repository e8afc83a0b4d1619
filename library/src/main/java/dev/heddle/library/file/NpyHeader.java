package dev.heddle.library.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heddle.library.file.PythonLiteral.Dictionary;
import dev.heddle.library.file.PythonLiteral.Sequence;
import dev.heddle.library.file.PythonLiteral.Text;
import dev.heddle.library.file.PythonLiteral.Truth;
import dev.heddle.library.file.PythonLiteral.Whole;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The start of a {@code .npy} file, as {@code numpy.lib.format} describes it: a mark, a version, a length, and a Python
 * dictionary. Version 1 has a length of two bytes and the others of four. Version 3 is in UTF-8 and the others in Latin-1.
 */
public final class NpyHeader {
    private static final String MAGIC = "\u0093NUMPY";
    private static final int VERSION_END = MAGIC.length() + 2;
    private static final int ALIGNMENT = 64;
    private static final int MOST_BYTES = 1 << 20;
    private static final int MOST_QUOTED = 60;

    /** NumPy leaves room for a first extent of so many digits, so that a file can grow in place. */
    private static final int GROWTH_DIGITS = 21;

    /** Where the cells start. */
    final int length;

    final Dtype dtype;
    final boolean inFortranOrder;
    final int[] shape;

    private NpyHeader(int length, PythonLiteral dictionary) throws IOException {
        this.length = length;
        dtype = new Dtype(entry(dictionary, "descr", PythonLiteral.class));
        inFortranOrder = entry(dictionary, "fortran_order", Truth.class).value();
        Sequence extents = entry(dictionary, "shape", Sequence.class);
        shape = new int[extents.items().size()];
        for (int axis = 0; axis < shape.length; axis++) {
            if (!(extents.items().get(axis) instanceof Whole extent)) {
                throw new IOException("the shape in its header is not made of numbers");
            } else if (extent.value() < 0 || extent.value() > Integer.MAX_VALUE) {
                throw new IOException("its axis " + axis + " has " + extent.value() + " cells, but a grid's has 0 to "
                        + Integer.MAX_VALUE);
            }
            shape[axis] = (int) extent.value();
        }
    }

    /** The bytes that NumPy writes for such an array: in the oldest version that can hold it. */
    public static byte[] encode(Class<?> cell, int[] shape) {
        String extents = IntStream.of(shape).mapToObj(Integer::toString).collect(Collectors.joining(", "));
        String dictionary = "{'descr': " + Dtype.describe(cell) + ", 'fortran_order': False, 'shape': (" + extents
                + (shape.length == 1 ? "," : "") + "), }"
                + " ".repeat(GROWTH_DIGITS - Integer.toString(shape[0]).length());
        boolean isLatin = ISO_8859_1.newEncoder().canEncode(dictionary);
        byte[] text = dictionary.getBytes(isLatin ? ISO_8859_1 : UTF_8);
        int version = !isLatin ? 3 : text.length + ALIGNMENT < 0xffff ? 1 : 2;
        int start = textStart(version);
        byte[] bytes = new byte[((start + text.length + 1) / ALIGNMENT + 1) * ALIGNMENT];
        Arrays.fill(bytes, (byte) ' ');
        // The text overwrites the half of the length that version 1 lacks.
        return ByteBuffer.wrap(bytes)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(MAGIC.getBytes(ISO_8859_1))
                .putShort((short) version)
                .putInt(bytes.length - start)
                .put(start, text)
                .put(bytes.length - 1, (byte) '\n')
                .array();
    }

    static NpyHeader read(FileChannel file) throws IOException {
        String mark = new String(
                bytes(file, 0, (int) Math.min(file.size(), MAGIC.length())).array(), ISO_8859_1);
        if (mark.startsWith("PK")) {
            throw new IOException("it is a zip archive, such as numpy.savez writes. Unpack it, or use numpy.save");
        } else if (!MAGIC.startsWith(mark)) {
            throw new IOException("it is not a .npy file, which starts with \\x93NUMPY");
        }
        ByteBuffer version = bytes(file, MAGIC.length(), 2);
        int major = Byte.toUnsignedInt(version.get());
        int minor = Byte.toUnsignedInt(version.get());
        if (major < 1 || major > 3 || minor != 0) {
            throw new IOException("it is in format " + major + "." + minor + ", and only 1.0, 2.0 and 3.0 are known");
        }
        int start = textStart(major);
        ByteBuffer count = bytes(file, VERSION_END, start - VERSION_END);
        long length = major == 1 ? count.getChar() : Integer.toUnsignedLong(count.getInt());
        if (length > MOST_BYTES) {
            throw new IOException("its header claims " + length + " bytes, and the limit is " + MOST_BYTES);
        }
        String text = new String(bytes(file, start, (int) length).array(), major == 3 ? UTF_8 : ISO_8859_1);
        return new NpyHeader(start + (int) length, PythonLiteral.parse(text));
    }

    /** As much of a file's text as a message should show. */
    static String quoted(String text) {
        String start = text.length() > MOST_QUOTED ? text.substring(0, MOST_QUOTED) + "..." : text;
        return start.strip().replaceAll("\\p{Cc}", "?");
    }

    private static int textStart(int version) {
        return VERSION_END + (version == 1 ? Short.BYTES : Integer.BYTES);
    }

    private static ByteBuffer bytes(FileChannel file, int position, int count) throws IOException {
        return Channels.read(file, ByteBuffer.allocate(count).order(ByteOrder.LITTLE_ENDIAN), position);
    }

    private static <T> T entry(PythonLiteral dictionary, String key, Class<T> kind) throws IOException {
        PythonLiteral value =
                dictionary instanceof Dictionary all ? all.entries().get(new Text(key)) : null;
        if (value == null || !kind.isInstance(value)) {
            throw new IOException("its header has no proper " + key);
        }
        return kind.cast(value);
    }
}
