package dev.heddle.processor.jvm.bytecode;

import dev.heddle.processor.ir.Label;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One generated method: what it fetches once, on demand, and then its statements. Callbacks write the nested ones. */
public final class JvmMethod {
    private final String name;
    private final boolean isStatic;
    private final Class<?> returned;
    private final List<Value.Local> parameters;
    private final Map<String, Step> prologue = new LinkedHashMap<>();
    private List<Step> steps = new ArrayList<>();

    private JvmMethod(String name, boolean isStatic, Class<?> returned, List<Value.Local> parameters) {
        this.name = name;
        this.isStatic = isStatic;
        this.returned = returned;
        this.parameters = List.copyOf(parameters);
    }

    /** A method of the class's interface. */
    public static JvmMethod overriding(Class<?> returned, String name, Value.Local... parameters) {
        return new JvmMethod(name, false, returned, List.of(parameters));
    }

    /** A private static method. */
    public static JvmMethod helper(Class<?> returned, String name, List<Value.Local> parameters) {
        return new JvmMethod(name, true, returned, parameters);
    }

    /** A call of this helper from its own class. */
    public Value call(List<? extends Value> arguments) {
        List<Value> values = List.copyOf(arguments);
        if (!Members.accept(parameterTypes(), values)) {
            throw new IllegalArgumentException(name + " cannot take " + arguments);
        }
        return new Value.Call(null, JvmClass.Self.class, name, parameterTypes(), returned, values);
    }

    /** Declares a local at the top of the method, unless one of this name is there. */
    public Value.Local fetch(String local, Value value) {
        Value.Local variable = new Value.Local(local, value.type());
        prologue.putIfAbsent(local, new Step.Declare(variable, value));
        return variable;
    }

    public Value.Local declare(String local, Value value) {
        return declare(new Value.Local(local, value.type()), value);
    }

    public Value.Local declare(Value.Local variable, Value value) {
        steps.add(new Step.Declare(variable, value));
        return variable;
    }

    public void assign(Value place, Value value) {
        steps.add(new Step.Assign(place, value));
    }

    public void run(Value call) {
        steps.add(new Step.Run(call));
    }

    public void leave(Label label) {
        steps.add(new Step.Break(label));
    }

    public void finish() {
        steps.add(new Step.Return(null));
    }

    public void give(Value result) {
        if (result.type() != returned) {
            throw new IllegalArgumentException(name + " cannot return " + result);
        }
        steps.add(new Step.Return(result));
    }

    public void raise(Value exception) {
        steps.add(new Step.Throw(exception));
    }

    public void when(Value condition, Runnable ifTrue) {
        steps.add(new Step.If(condition, capture(ifTrue), List.of()));
    }

    public void when(Value condition, Runnable ifTrue, Runnable ifFalse) {
        steps.add(new Step.If(condition, capture(ifTrue), capture(ifFalse)));
    }

    public void block(Label label, Runnable body) {
        steps.add(new Step.Block(label, false, capture(body)));
    }

    public void loop(Label label, Runnable body) {
        steps.add(new Step.Block(label, true, capture(body)));
    }

    /** {@code for (; condition; counter += step) body}, in the shape that javac gives it and the JIT compiler knows. */
    public void count(Value.Local counter, Value condition, int step, Runnable body) {
        Label loop = new Label("count");
        loop(loop, () -> {
            when(condition.not(), () -> leave(loop));
            body.run();
            steps.add(new Step.Increment(counter, step));
        });
    }

    /** Throws a {@code replacement} for what the body throws of the type of {@code caught}. */
    public void rethrow(Value.Local caught, Value replacement, Runnable body) {
        steps.add(new Step.Rethrow(capture(body), caught, replacement));
    }

    String name() {
        return name;
    }

    boolean isStatic() {
        return isStatic;
    }

    Class<?> returned() {
        return returned;
    }

    List<Value.Local> parameters() {
        return parameters;
    }

    List<Class<?>> parameterTypes() {
        List<Class<?>> types = new ArrayList<>(parameters.size());
        for (Value.Local parameter : parameters) {
            types.add(parameter.type());
        }
        return types;
    }

    List<Step> steps() {
        List<Step> all = new ArrayList<>(prologue.values());
        all.addAll(steps);
        return all;
    }

    private List<Step> capture(Runnable writer) {
        List<Step> outer = steps;
        List<Step> inner = new ArrayList<>();
        steps = inner;
        writer.run();
        steps = outer;
        return inner;
    }
}
