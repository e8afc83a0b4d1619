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
        return switch (op) {
            case ADD, SUBTRACT -> infix(Binding.SUM, op, right, Binding.PRODUCT, Binding.SUM);
            case MULTIPLY, DIVIDE, REMAINDER -> infix(Binding.PRODUCT, op, right, Binding.PREFIX, Binding.PRODUCT);
            default ->
                op.isComparison()
                        ? infix(Binding.SUM, op, right, Binding.SUM, Binding.COMPARISON)
                        : infix(Binding.PREFIX, op, right, Binding.PREFIX, Binding.LOOSE);
        };
    }

    private Text infix(Binding leftNeeds, BinaryOp op, Text right, Binding rightNeeds, Binding result) {
        return new Text(atLeast(leftNeeds) + " " + op.symbol() + " " + right.atLeast(rightNeeds), result);
    }

    Text cast(String type) {
        return new Text("(" + type + ")" + atLeast(Binding.PREFIX), Binding.PREFIX);
    }
}
