package dev.heddle.library;

import dev.heddle.library.file.Contents;
import dev.heddle.library.file.Replacement;
import dev.heddle.library.file.StoredCell;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.spi.GridInternals;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** VTK's image data, a {@code .vti} file, which ParaView opens. It is written as {@link Npy} writes its files. */
public final class Vtk {
    private static final int AXES = 3;

    /** The characters that XML 1.0 can hold. */
    private static final Pattern TEXT =
            Pattern.compile("[\\t\\n\\r\\x20-\\x{D7FF}\\x{E000}-\\x{FFFD}\\x{10000}-\\x{10FFFF}]+");

    /** A grid of primitives, or one component of a grid of records. */
    private record PointArray(Grid<?> grid, StoredCell.Field field) {
        long bytes() {
            return grid.size() * field.type().bytes();
        }
    }

    private Vtk() {}

    /**
     * Waits for some grids or views of one shape, and saves each as an array with a value at each point. The last axis is
     * x, as in {@code u[z][y][x]}, and the first cell lies at the origin. A grid of records gives an array for each
     * component, named as in {@code water.h}.
     *
     * @param spacing the distance between neighbouring points
     * @param fields by name, with 1 to 3 axes
     */
    public static void write(Path file, double spacing, Map<String, ? extends Grid<?>> fields) throws IOException {
        Objects.requireNonNull(file, "file is null");
        if (!(spacing > 0 && Double.isFinite(spacing))) {
            throw refusal("spacing is " + spacing + ", and must be positive and finite");
        }
        SortedMap<String, PointArray> arrays = arrays(Objects.requireNonNull(fields, "fields is null"));
        Map.Entry<String, PointArray> first = arrays.entrySet().iterator().next();
        Grid<?> model = first.getValue().grid;
        arrays.forEach((name, array) -> requireAlike(name, array.grid, first.getKey(), model));

        Contents contents = new Contents();
        contents.add(head(model.shape(), spacing, arrays).getBytes(StandardCharsets.US_ASCII));
        for (PointArray array : arrays.values()) {
            contents.add(ByteBuffer.allocate(Long.BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putLong(array.bytes())
                    .array());
            contents.add(array.grid, StoredCell.only(array.field));
        }
        contents.add("\n  </AppendedData>\n</VTKFile>\n".getBytes(StandardCharsets.US_ASCII));
        Replacement.write(device(model), "Vtk.write", file, contents);
    }

    /** Sorted, since the order of a {@code Map.of} differs from one process to the next. */
    private static SortedMap<String, PointArray> arrays(Map<String, ? extends Grid<?>> fields) {
        if (fields.isEmpty()) {
            throw refusal("fields is empty, so the image would have no shape");
        }
        SortedMap<String, PointArray> arrays = new TreeMap<>();
        fields.forEach((name, grid) -> {
            if (!TEXT.matcher(Objects.requireNonNull(name, "a field's name is null"))
                    .matches()) {
                throw refusal("the name \"" + name + "\" is empty, or has a character that XML cannot hold");
            }
            Objects.requireNonNull(grid, "the field " + name + " is null");
            for (StoredCell.Field field :
                    StoredCell.packed(GridInternals.type(grid)).fields()) {
                String full = field.name().isEmpty() ? name : name + "." + field.name();
                if (arrays.put(full, new PointArray(grid, field)) != null) {
                    throw refusal("a field and a record's component are both named " + full);
                }
            }
        });
        return arrays;
    }

    private static void requireAlike(String name, Grid<?> grid, String modelName, Grid<?> model) {
        if (grid.shape().length > AXES) {
            throw refusal(name + " is " + grid + ", but an image has at most 3 axes. Reshape a slice of it");
        } else if (!Arrays.equals(grid.shape(), model.shape())) {
            throw refusal(name + " is " + grid + ", but " + modelName + " is " + model + ". All must have one shape");
        } else if (device(grid).processes() != device(model).processes()) {
            throw refusal("only one of " + name + " and " + modelName + " is spread over several processes");
        }
    }

    private static String head(int[] shape, double spacing, SortedMap<String, PointArray> arrays) {
        String extent = IntStream.rangeClosed(1, AXES)
                .mapToObj(fromLast -> "0 " + (fromLast <= shape.length ? shape[shape.length - fromLast] - 1 : 0))
                .collect(Collectors.joining(" "));
        StringBuilder list = new StringBuilder();
        long offset = 0;
        for (Map.Entry<String, PointArray> array : arrays.entrySet()) {
            list.append("        <DataArray type=\"%s\" Name=\"%s\" format=\"appended\" offset=\"%s\"/>\n"
                    .formatted(typeName(array.getValue().field.type()), escaped(array.getKey()), offset));
            offset += Long.BYTES + array.getValue().bytes();
        }
        return """
                <?xml version="1.0"?>
                <VTKFile type="ImageData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
                  <ImageData WholeExtent="%1$s" Origin="0 0 0" Spacing="%2$s %2$s %2$s">
                    <Piece Extent="%1$s">
                      <PointData Scalars="%3$s">
                %4$s      </PointData>
                    </Piece>
                  </ImageData>
                  <AppendedData encoding="raw">
                _""".formatted(extent, spacing, escaped(arrays.firstKey()), list);
    }

    private static String typeName(ElementType type) {
        return switch (type) {
            case BOOLEAN -> "UInt8";
            case BYTE -> "Int8";
            case SHORT -> "Int16";
            case CHAR -> "UInt16";
            case INT -> "Int32";
            case LONG -> "Int64";
            case FLOAT -> "Float32";
            case DOUBLE -> "Float64";
        };
    }

    private static String escaped(String name) {
        return name.codePoints()
                .mapToObj(c -> c < ' ' || c > '~' || "<>&\"".indexOf(c) >= 0 ? "&#" + c + ";" : Character.toString(c))
                .collect(Collectors.joining());
    }

    private static Device device(Grid<?> grid) {
        return (Device) GridInternals.device(grid);
    }

    private static IllegalArgumentException refusal(String reason) {
        return new IllegalArgumentException("Vtk.write: " + reason);
    }
}
