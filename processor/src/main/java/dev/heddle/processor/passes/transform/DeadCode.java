package dev.heddle.processor.passes.transform;

import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Drops what no result depends on. A statement that can fail stays, as Java would fail there whether or not the value
 * is used; so does a loop, which may never end.
 */
public final class DeadCode {
    /** One place in the body. Statements cannot stand for places, since equal ones may occur in several. */
    private static final class Place {
        final Stmt statement;
        final @Nullable Place parent;
        final List<List<Place>> nested = new ArrayList<>();
        boolean live;

        Place(Stmt statement, @Nullable Place parent) {
            this.statement = statement;
            this.parent = parent;
        }
    }

    /** For each variable and local array that is not yet needed, the places that declare or change it. */
    private final Map<Object, List<Place>> writers = new HashMap<>();

    private final Deque<Place> needed = new ArrayDeque<>();

    private DeadCode() {}

    public static Body run(Body body) {
        DeadCode pass = new DeadCode();
        List<Place> places = pass.places(DeadStores.run(body).statements(), null);
        body.results().forEach(pass::needValue);
        while (!pass.needed.isEmpty()) {
            pass.keep(pass.needed.pop());
        }
        return new Body(survivors(places), body.results());
    }

    private List<Place> places(List<Stmt> statements, @Nullable Place parent) {
        List<Place> places = new ArrayList<>();
        for (Stmt statement : statements) {
            Place place = new Place(statement, parent);
            places.add(place);
            written(statement)
                    .forEach(name -> writers.computeIfAbsent(name, key -> new ArrayList<>())
                            .add(place));
            if (statement.failure() != null || statement instanceof Stmt.Loop || statement instanceof Stmt.Break) {
                needed.push(place);
            }
            for (List<Stmt> nested : statement.nested()) {
                place.nested.add(places(nested, place));
            }
        }
        return places;
    }

    private static List<?> written(Stmt statement) {
        if (statement instanceof Stmt.Assign assign) {
            return List.of(assign.target());
        } else if (statement instanceof Stmt.Write write) {
            return List.of(write.array());
        } else if (statement instanceof Stmt.Declare declare) {
            return List.of(declare.array());
        }
        return statement.declared();
    }

    private void keep(Place place) {
        if (place.live) {
            return;
        }
        place.live = true;
        if (place.parent != null) {
            needed.push(place.parent);
        }
        place.statement.operands().forEach(this::needValue);
        written(place.statement).forEach(this::need);
        if (place.statement instanceof Stmt.Read read) {
            need(read.array());
        }
    }

    private void needValue(Expr value) {
        Walk.expressions(value, node -> {
            if (node instanceof Var) {
                need(node);
            }
        });
    }

    private void need(Object name) {
        List<Place> places = writers.remove(name);
        if (places != null) {
            needed.addAll(places);
        }
    }

    /** A line marker survives only in front of a live statement, and only if it says something new. */
    private static List<Stmt> survivors(List<Place> places) {
        List<Stmt> out = new ArrayList<>();
        Stmt line = null;
        Stmt shown = null;
        for (Place place : places) {
            if (place.statement instanceof Stmt.Line) {
                line = place.statement;
            } else if (place.live) {
                if (line != null && !line.equals(shown)) {
                    out.add(line);
                }
                shown = place.nested.isEmpty() ? line : null;
                out.add(place.statement.withNested(
                        place.nested.stream().map(DeadCode::survivors).toList()));
            }
        }
        return out;
    }
}
