package dev.heddle.processor.launcher;

import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.signature.ValueType;

/** The types that launchers name. */
final class RuntimeTypes {
    static final ClassName DEVICE = ClassName.get("dev.heddle.runtime", "Device");
    static final ClassName GRID = ClassName.get("dev.heddle.runtime", "Grid");
    static final ClassName REGION = ClassName.get("dev.heddle.runtime", "Region");
    static final ClassName KERNEL = ClassName.get("dev.heddle.runtime.spi", "Kernel");
    static final ClassName RESULTS = ClassName.get("dev.heddle.runtime.spi", "Results");
    static final ClassName TARGET = ClassName.get("dev.heddle.runtime.spi", "Target");

    private RuntimeTypes() {}

    static TypeName grid(Type cell, int rank) {
        return grid(new ValueType.Primitive(cell), rank);
    }

    static TypeName grid(ValueType cell, int rank) {
        TypeName array = of(cell);
        for (int axis = 0; axis < rank; axis++) {
            array = ArrayTypeName.of(array);
        }
        return ParameterizedTypeName.get(GRID, array);
    }

    static TypeName of(ValueType type) {
        if (type instanceof ValueType.Enumeration enumeration) {
            return ClassName.get(enumeration.element());
        }
        return type instanceof ValueType.Composite composite
                ? ClassName.get(composite.element())
                : primitive(type.leaves().get(0).type());
    }

    /** With its first letter in upper case, in any locale. */
    static String capitalised(String name) {
        int first = name.codePointAt(0);
        return Character.toString(Character.toUpperCase(first)) + name.substring(Character.charCount(first));
    }

    private static TypeName primitive(Type type) {
        return switch (type) {
            case BOOLEAN -> TypeName.BOOLEAN;
            case BYTE -> TypeName.BYTE;
            case SHORT -> TypeName.SHORT;
            case CHAR -> TypeName.CHAR;
            case INT -> TypeName.INT;
            case LONG -> TypeName.LONG;
            case FLOAT -> TypeName.FLOAT;
            case DOUBLE -> TypeName.DOUBLE;
        };
    }
}
