package dev.heddle.processor;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.runtime.format.KernelFacts;
import dev.heddle.runtime.format.Place;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Text that is the same for two {@link Declaration}s only if they are alike in every part but the numbers of their lines.
 * Records are taken apart by reflection and any class that is not known here is refused, so that no new part can be
 * overlooked.
 */
final class Transcript {
    private final StringBuilder text = new StringBuilder();
    private final Map<Class<?>, List<Method>> accessors = new HashMap<>();

    /** What is equal only to itself, numbered as it is met. */
    private final IdentityHashMap<Object, Integer> met = new IdentityHashMap<>();

    private final Map<Place, Integer> places = new LinkedHashMap<>();

    Transcript(Declaration declaration) {
        add(declaration);
    }

    String text() {
        return text.toString();
    }

    /** Those that the text knows only by their positions here. */
    List<Place> places() {
        return List.copyOf(places.keySet());
    }

    private void add(@Nullable Object part) {
        if (part instanceof Stmt.Line line) {
            add(line.place());
        } else if (part instanceof Failure failure) {
            add(List.of(failure.kind(), failure.subject(), new Place(failure.file(), failure.line())));
        } else if (part instanceof KernelFacts.Method method) {
            add(List.of(method.path(), method.place(), new Place(method.place().file(), method.lastLine())));
        } else if (part instanceof Place place && place.line() > 0) {
            places.putIfAbsent(place, places.size());
            text.append('@').append(places.get(place)).append(' ');
            add(place.file());
        } else if (part instanceof Record record) {
            addRecord(record);
        } else if (part instanceof Iterable<?> parts) {
            text.append('[');
            for (Object each : parts) {
                add(each);
            }
            text.append(']');
        } else if (part instanceof String string) {
            text.append(string.length()).append('"').append(string);
        } else if (part instanceof Optional<?> optional) {
            add(optional.orElse(null));
        } else if (part instanceof Enum<?> constant) {
            text.append(constant.name()).append(' ');
        } else if (part == null
                || part instanceof Integer
                || part instanceof Long
                || part instanceof Boolean
                || part instanceof OptionalInt) {
            text.append(part).append(' ');
        } else if (met.containsKey(part)) {
            text.append('#').append(met.get(part)).append(' ');
        } else {
            met.put(part, met.size());
            text.append('#');
            add(propertiesOf(part));
        }
    }

    private void addRecord(Record record) {
        text.append(record.getClass().getName()).append('(');
        try {
            for (Method accessor : accessors.computeIfAbsent(record.getClass(), Transcript::accessorsOf)) {
                add(accessor.invoke(record));
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot read " + record.getClass(), e);
        }
        text.append(')');
    }

    private static List<Method> accessorsOf(Class<?> record) {
        List<Method> accessors = new ArrayList<>();
        for (RecordComponent component : record.getRecordComponents()) {
            accessors.add(component.getAccessor());
        }
        return accessors;
    }

    private static List<Object> propertiesOf(Object node) {
        if (node instanceof Var variable) {
            return List.of(variable.name(), variable.type(), variable.lanes(), variable.isMutable());
        } else if (node instanceof Label label) {
            return List.of(label.name());
        } else if (node instanceof Array.Table table) {
            return List.of(table.name(), table.type(), table.shape(), table.values());
        } else if (node instanceof Array.Local local) {
            return List.of(local.name(), local.type(), local.shape());
        }
        throw new IllegalArgumentException("A declaration holds a " + node.getClass());
    }
}
