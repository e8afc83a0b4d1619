package dev.heddle.library.file;

import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.host.ArrayType;
import dev.heddle.runtime.host.RecordType;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * How a file holds one cell.
 *
 * @param bytes from one cell to the next
 */
public record StoredCell(int bytes, List<Field> fields) {
    /**
     * One primitive of the cell.
     *
     * @param component which of the grid's primitives it is
     * @param member whose name is empty unless the cell is a record
     */
    public record Field(int component, RecordType.Member member, int offset, ByteOrder order) {
        public String name() {
            return member.name();
        }

        public ElementType type() {
            return ElementType.of(member.cell());
        }

        Field at(int newOffset, ByteOrder newOrder) {
            return new Field(component, member, newOffset, newOrder);
        }
    }

    /** All primitives in their order, little-endian and with no gaps. */
    public static StoredCell packed(ArrayType type) {
        List<RecordType.Member> members =
                type.records().map(RecordType::leaves).orElse(List.of(new RecordType.Member("", type.cell(), 0)));
        List<Field> fields = new ArrayList<>();
        int bytes = 0;
        for (RecordType.Member member : members) {
            Field field = new Field(fields.size(), member, bytes, ByteOrder.LITTLE_ENDIAN);
            fields.add(field);
            bytes += field.type().bytes();
        }
        return new StoredCell(bytes, fields);
    }

    /** One primitive, in an array of its own. */
    public static StoredCell only(Field field) {
        return new StoredCell(field.type().bytes(), List.of(field.at(0, field.order)));
    }
}
