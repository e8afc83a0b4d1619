package dev.heddle.processor.frontend.function;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The members of one class whose signatures are in the kernel language.
 *
 * @param name its binary name
 * @param path of its file below a source root
 * @param members by their keys, in order
 */
public record ClassCode(String name, String path, Map<String, Member> members) {
    public static ClassCode of(String name, String path, List<Member> members) {
        Map<String, Member> byKey = new LinkedHashMap<>();
        members.forEach(member -> byKey.put(member.reference().key(), member));
        return new ClassCode(name, path, byKey);
    }

    public Optional<Member> member(String key) {
        return Optional.ofNullable(members.get(key));
    }
}
