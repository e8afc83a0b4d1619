package dev.heddle.processor.c;

import dev.heddle.processor.ir.BinaryOp;

/** A printed expression, and how tightly it binds. */
record Text(String text, Binding binding) {
    /** Operators looser than a sum always get parentheses when nested. */
    enum Binding {
        LOOSE,
        COMPARISON,
        SUM,
        PRODUCT,
        PREFIX,
        ATOM
    }

    static Text atom(String text) {
        return new Text(text, Binding.ATOM);
    }

    String atLeast(Binding needed) {
        return binding.compareTo(needed) >= 0 ? text : "(" + text + ")";
    }

    Text infix(BinaryOp op, Text right) {
        String symbol = " " + op.symbol() + " ";
        return switch (op) {
            case ADD, SUBTRACT -> new Text(atLeast(Binding.SUM) + symbol + right.atLeast(Binding.PRODUCT), Binding.SUM);
            case MULTIPLY, DIVIDE, REMAINDER ->
                new Text(atLeast(Binding.PRODUCT) + symbol + right.atLeast(Binding.PREFIX), Binding.PRODUCT);
            default ->
                op.isComparison()
                        ? new Text(atLeast(Binding.SUM) + symbol + right.atLeast(Binding.SUM), Binding.COMPARISON)
                        : new Text(atLeast(Binding.PREFIX) + symbol + right.atLeast(Binding.PREFIX), Binding.LOOSE);
        };
    }

    Text cast(String type) {
        return new Text("(" + type + ")" + atLeast(Binding.PREFIX), Binding.PREFIX);
    }
}
