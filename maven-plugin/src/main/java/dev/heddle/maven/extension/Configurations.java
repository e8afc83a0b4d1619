package dev.heddle.maven.extension;

import org.apache.maven.model.ConfigurationContainer;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** Edits the {@code <configuration>} of a plugin or an execution. */
final class Configurations {
    private Configurations() {}

    /** A copy, since modules may share what they inherit. */
    static Xpp3Dom copyOf(ConfigurationContainer owner) {
        return owner.getConfiguration() instanceof Xpp3Dom given ? new Xpp3Dom(given) : new Xpp3Dom("configuration");
    }

    static Xpp3Dom add(Xpp3Dom parent, String name) {
        Xpp3Dom child = new Xpp3Dom(name);
        parent.addChild(child);
        return child;
    }
}
