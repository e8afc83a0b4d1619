package dev.heddle.processor.ir.loop;

import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Var;
import java.util.List;

/** A function that entries call, so that a body used many times is written once. It is equal only to itself. */
public final class LoopFunction {
    private final String name;
    private final List<Var> parameters;
    private final Body body;
    private final List<Ambient> ambients;
    private final boolean cold;
    private final boolean pauses;

    public LoopFunction(String name, List<Var> parameters, Body body) {
        this(name, parameters, body, false);
    }

    public LoopFunction(String name, List<Var> parameters, Body body, boolean cold) {
        this.cold = cold;
        this.pauses = LoopStmt.Pause.isReachedBy(body.statements());
        this.name = name;
        this.parameters = List.copyOf(parameters);
        this.body = body;
        this.ambients = List.copyOf(Ambient.usedBy(body));
    }

    public String name() {
        return name;
    }

    public List<Var> parameters() {
        return parameters;
    }

    public Body body() {
        return body;
    }

    /** Whether it is seldom called, and so is best kept out of its callers. */
    public boolean isCold() {
        return cold;
    }

    /** Whether it, or a function that it calls, has a {@link LoopStmt.Pause}. */
    public boolean pauses() {
        return pauses;
    }

    public List<Ambient> ambients() {
        return ambients;
    }
}
