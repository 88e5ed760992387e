// A game on the serializer that its first argument names, set to build any class. With a second, it writes a sample there.
package game;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectMapper.DefaultTyping;
import com.fasterxml.jackson.databind.jsontype.impl.LaissezFaireSubTypeValidator;
import com.thoughtworks.xstream.XStream;
import com.thoughtworks.xstream.io.xml.DomDriver;
import com.thoughtworks.xstream.security.AnyTypePermission;
import compatcheck.CompatCheck;
import compatcheck.CompatCheck.Converter;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.Map;
import org.yaml.snakeyaml.Yaml;

public final class Serializers {
    public static class Pet {
        public String name = "Tom";
    }

    public static class World {
        public int version = 1;
        public Pet pet = new Pet();
        public Map<String, Object> extras = new HashMap<>();
    }

    private static Converter<String, Object> reader;
    private static Converter<Object, String> writer;

    public static void main(String[] args) throws Exception {
        choose(args[0]);
        if (args.length > 1) writeSample(args[1]);
        else new CompatCheck().resave(save -> reader.apply(save.text()), writer::apply).refuseOn(Exception.class).serve();
    }

    private static void writeSample(String path) throws Exception {
        World world = new World();
        world.extras.put("stray", new Pet());
        Files.write(Paths.get(path), writer.apply(world).getBytes(UTF_8));
    }

    private static void choose(String serializer) {
        switch (serializer) {
            case "jackson-property": jackson(DefaultTyping.OBJECT_AND_NON_CONCRETE, JsonTypeInfo.As.PROPERTY); break;
            case "jackson-array": jackson(DefaultTyping.OBJECT_AND_NON_CONCRETE, JsonTypeInfo.As.WRAPPER_ARRAY); break;
            case "jackson-everywhere": jackson(DefaultTyping.NON_FINAL, JsonTypeInfo.As.WRAPPER_ARRAY); break;
            case "xstream": xstream().addPermission(AnyTypePermission.ANY); break;
            case "xstream-guarded": xstream().allowTypes(new Class<?>[] {World.class, Pet.class}); break;
            case "snakeyaml": snakeYaml(); break;
            default: throw new IllegalArgumentException(serializer);
        }
    }

    private static void jackson(DefaultTyping where, JsonTypeInfo.As how) {
        ObjectMapper mapper = new ObjectMapper().activateDefaultTyping(LaissezFaireSubTypeValidator.instance, where, how);
        reader = text -> mapper.readValue(text, World.class);
        writer = mapper::writeValueAsString;
    }

    private static XStream xstream() {
        XStream xstream = new XStream(new DomDriver());
        reader = xstream::fromXML;
        writer = xstream::toXML;
        return xstream;
    }

    private static void snakeYaml() {
        reader = text -> new Yaml().loadAs(text, World.class);
        writer = world -> new Yaml().dumpAsMap(world);
    }
}
