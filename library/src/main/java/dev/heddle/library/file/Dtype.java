package dev.heddle.library.file;

import dev.heddle.library.file.PythonLiteral.Sequence;
import dev.heddle.library.file.PythonLiteral.Text;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.host.ArrayType;
import java.io.IOException;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** NumPy's description of a cell: a code such as {@code <f4}, or a list of named fields. */
final class Dtype {
    private static final Pattern CODE = Pattern.compile("([<>|=]?)([biufcV](\\d{1,9}))");

    /** By name, as in {@code flow.u}. The name is empty if the cell is a number. */
    private final Map<String, Scalar> scalars = new LinkedHashMap<>();

    private int bytes;

    /** The code is without its byte order, as in {@code f4}. */
    private record Scalar(String code, int offset, ByteOrder order) {
        Optional<ElementType> type() {
            return code.equals("u1")
                    ? Optional.of(ElementType.BYTE)
                    : Stream.of(ElementType.values())
                            .filter(type -> codeOf(type).equals(code))
                            .findFirst();
        }

        String numpyName() {
            int bits = Byte.SIZE * Integer.parseInt(code.substring(1));
            return switch (code.charAt(0)) {
                case 'b' -> "bool";
                case 'i' -> "int" + bits;
                case 'u' -> "uint" + bits;
                case 'f' -> "float" + bits;
                case 'c' -> "complex" + bits;
                default -> "void" + bits;
            };
        }
    }

    Dtype(PythonLiteral description) throws IOException {
        add("", description);
    }

    /** In Python, for a {@linkplain StoredCell#packed packed} cell. */
    static String describe(Class<?> cell) {
        if (cell.isRecord()) {
            return Stream.of(cell.getRecordComponents())
                    .map(component -> "('" + component.getName() + "', " + describe(component.getType()) + ")")
                    .collect(Collectors.joining(", ", "[", "]"));
        }
        ElementType type = ElementType.of(cell.isEnum() ? int.class : cell);
        return "'" + (type.bytes() == 1 ? "|" : "<") + codeOf(type) + "'";
    }

    /** Finds each primitive of a grid's cell, by its name. */
    StoredCell match(ArrayType type) throws IOException {
        List<StoredCell.Field> wanted = StoredCell.packed(type).fields();
        List<String> names = wanted.stream().map(StoredCell.Field::name).toList();
        List<StoredCell.Field> found = new ArrayList<>();
        for (StoredCell.Field field : wanted) {
            Scalar scalar = scalars.get(field.name());
            if (scalar == null || scalars.size() != wanted.size()) {
                throw new IOException("it holds " + this + ", but a " + type + " holds "
                        + (type.records().isPresent() ? "records of " + String.join(", ", names) : "no records"));
            } else if (!scalar.type().equals(Optional.of(field.type()))) {
                throw new IOException((field.name().isEmpty() ? "it" : "its field " + field.name()) + " holds "
                        + scalar.numpyName() + ", not " + field.type() + ". "
                        + scalar.type()
                                .map(fitting -> "Read it as " + fitting + ", or convert it")
                                .orElse("Java has no such type, so convert it")
                        + " with NumPy's astype");
            }
            found.add(field.at(scalar.offset, scalar.order));
        }
        return new StoredCell(bytes, found);
    }

    @Override
    public String toString() {
        Scalar plain = scalars.get("");
        return plain != null
                ? plain.numpyName()
                : "records of " + NpyHeader.quoted(String.join(", ", scalars.keySet()));
    }

    private void add(String name, PythonLiteral description) throws IOException {
        if (description instanceof Text code) {
            addScalar(name, code.value());
        } else if (description instanceof Sequence fields) {
            for (PythonLiteral field : fields.items()) {
                addField(name.isEmpty() ? "" : name + ".", field);
            }
        } else {
            throw new IOException("the descr in its header is no type");
        }
    }

    private void addField(String prefix, PythonLiteral field) throws IOException {
        if (!(field instanceof Sequence pair
                && pair.items().size() == 2
                && pair.items().get(0) instanceof Text name)) {
            throw new IOException("it holds records with a field that is an array, or is not just a name and a type");
        }
        PythonLiteral type = pair.items().get(1);
        if (!name.value().isEmpty()) {
            add(prefix + name.value(), type);
        } else if (type instanceof Text gap && gap.value().matches("\\|?V\\d{1,9}")) {
            advance(Integer.parseInt(gap.value().substring(gap.value().indexOf('V') + 1)));
        } else {
            throw new IOException("it holds records with a field that has no name");
        }
    }

    private void addScalar(String name, String description) throws IOException {
        Matcher code = CODE.matcher(description);
        if (!code.matches()) {
            throw new IOException("it holds '" + NpyHeader.quoted(description) + "', which is no type of number");
        }
        ByteOrder order =
                switch (code.group(1)) {
                    case "<" -> ByteOrder.LITTLE_ENDIAN;
                    case ">" -> ByteOrder.BIG_ENDIAN;
                    default -> ByteOrder.nativeOrder();
                };
        if (scalars.put(name, new Scalar(code.group(2), bytes, order)) != null) {
            throw new IOException("it has two fields named " + NpyHeader.quoted(name));
        }
        advance(Integer.parseInt(code.group(3)));
    }

    private void advance(int width) throws IOException {
        bytes += width;
        if (bytes > StoredArray.PIECE_BYTES) {
            throw new IOException("its header claims cells of more than " + StoredArray.PIECE_BYTES + " bytes each");
        }
    }

    private static String codeOf(ElementType type) {
        String kind =
                switch (type) {
                    case BOOLEAN -> "b";
                    case BYTE, SHORT, INT, LONG -> "i";
                    case CHAR -> "u";
                    case FLOAT, DOUBLE -> "f";
                };
        return kind + type.bytes();
    }
}
