package dev.heddle.runtime.host;

import dev.heddle.runtime.format.ElementType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A record as grids hold it: its primitives in declaration order, those of nested records too, and enums as ordinals. */
public final class RecordType {
    private static final ClassValue<RecordType> TYPES = new ClassValue<>() {
        @Override
        protected RecordType computeValue(Class<?> record) {
            return new RecordType(record);
        }
    };

    /**
     * A component at any depth.
     *
     * @param name such as {@code flow.u}
     * @param offset the position of its first primitive
     */
    public record Member(String name, Class<?> type, int offset) {
        /** What a view of it holds. */
        public Class<?> cell() {
            return type.isEnum() ? int.class : type;
        }
    }

    private final Class<?> record;
    private final List<Member> members = new ArrayList<>();
    private final List<Member> leaves = new ArrayList<>();
    private final List<ElementType> elements;
    private volatile @Nullable RecordArrays arrays;

    private RecordType(Class<?> record) {
        this.record = record;
        addMembers(record, "", new ArrayList<>());
        if (leaves.isEmpty()) {
            throw refusal("it has no components");
        }
        elements = leaves.stream().map(leaf -> ElementType.of(leaf.cell())).toList();
    }

    /** Refuses a record that has anything but primitives, enums and such records in it. */
    public static RecordType of(Class<?> record) {
        return TYPES.get(record);
    }

    public List<ElementType> elements() {
        return elements;
    }

    /** The components that are primitives or enums, in the order of {@link #elements}. */
    public List<Member> leaves() {
        return List.copyOf(leaves);
    }

    public Member member(String name) {
        return members.stream()
                .filter(member -> member.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(record.getSimpleName() + " has no component " + name
                        + ", only " + members.stream().map(Member::name).collect(Collectors.joining(", "))));
    }

    /** Refuses a value for every component that is no ordinal of one of its enums. */
    public void requireOrdinal(double value) {
        for (Member leaf : leaves) {
            if (leaf.type().isEnum() && !(value >= 0 && value < leaf.type().getEnumConstants().length)) {
                throw new IllegalArgumentException("The component " + leaf.name() + " of " + record.getSimpleName()
                        + " cannot hold the value " + value + ", which is no ordinal of "
                        + leaf.type().getSimpleName());
            }
        }
    }

    /** Only this needs access to the record, so a grid that never meets the host's records needs none. */
    public RecordArrays arrays() {
        RecordArrays known = arrays;
        if (known == null) {
            known = new RecordArrays(record, leaves);
            arrays = known;
        }
        return known;
    }

    private void addMembers(Class<?> type, String prefix, List<Class<?>> enclosing) {
        if (enclosing.contains(type)) {
            throw refusal(type.getSimpleName() + " contains itself");
        }
        enclosing.add(type);
        for (RecordComponent component : type.getRecordComponents()) {
            Class<?> held = component.getType();
            Member member = new Member(prefix + component.getName(), held, leaves.size());
            members.add(member);
            if (held.isPrimitive() || held.isEnum()) {
                leaves.add(member);
            } else if (held.isRecord() && held.getRecordComponents().length > 0) {
                addMembers(held, member.name() + ".", enclosing);
            } else {
                throw refusal("its component " + member.name() + " is a "
                        + component.getGenericType().getTypeName());
            }
        }
        enclosing.remove(type);
    }

    private IllegalArgumentException refusal(String reason) {
        return new IllegalArgumentException("A grid cannot hold " + record.getSimpleName() + ": " + reason
                + ". A cell is made of primitives, enums and records of those");
    }
}
