import java.io.File;
import java.nio.file.Files;
import java.util.List;
import net.sourceforge.plantuml.BlockUml;
import net.sourceforge.plantuml.FileSystem;
import net.sourceforge.plantuml.SourceStringReader;
import net.sourceforge.plantuml.core.Diagram;
import net.sourceforge.plantuml.cucadiagram.Display;
import net.sourceforge.plantuml.sequencediagram.AbstractMessage;
import net.sourceforge.plantuml.sequencediagram.Event;
import net.sourceforge.plantuml.sequencediagram.GroupingStart;
import net.sourceforge.plantuml.sequencediagram.Message;
import net.sourceforge.plantuml.sequencediagram.Reference;
import net.sourceforge.plantuml.sequencediagram.SequenceDiagram;
import net.sourceforge.plantuml.statediagram.StateDiagram;

/**
 * What PlantUML itself reads in the first diagram of each file given, a line each, parted by tabs: the file and the
 * diagram's class; for a state diagram, its number of transitions; for a sequence diagram, its numbers of lifelines,
 * fragments and refs, then each message as sender>receiver:label.
 */
public class PlantUmlOracle {
    public static void main(String[] files) throws Exception {
        for (String name : files) {
            File file = new File(name).getAbsoluteFile();
            FileSystem.getInstance().setCurrentDir(file.getParentFile());
            String result;
            try {
                List<BlockUml> blocks = new SourceStringReader(Files.readString(file.toPath()), file.getParentFile()).getBlocks();
                result = describe(blocks.get(0).getDiagram());
            } catch (RuntimeException refusal) {
                result = "Error";
            }
            System.out.println(name + "\t" + result);
        }
    }

    static String describe(Diagram diagram) {
        String kind = diagram.getClass().getSimpleName();
        if (diagram instanceof StateDiagram machine) {
            return kind + "\t" + machine.getLinks().stream().filter(link -> !link.isInvis()).count();
        }
        return diagram instanceof SequenceDiagram sequence ? kind + "\t" + describe(sequence) : kind;
    }

    static String describe(SequenceDiagram diagram) {
        int fragments = 0;
        int refs = 0;
        StringBuilder messages = new StringBuilder();
        for (Event event : diagram.events()) {
            if (event instanceof AbstractMessage any) {
                String ends = any instanceof Message message
                        ? message.getParticipant1().getCode() + ">" + message.getParticipant2().getCode()
                        : ">";
                messages.append('\t').append(ends).append(':').append(text(any.getLabel()));
            }
            fragments += event instanceof GroupingStart start && isOperator(start) ? 1 : 0;
            refs += event instanceof Reference ? 1 : 0;
        }
        return diagram.participants().size() + "\t" + fragments + "\t" + refs + messages;
    }

    static boolean isOperator(GroupingStart start) {
        return start.getTitle().matches("alt|opt|loop|par2?|break|critical");
    }

    static String text(Display label) {
        return Display.isNull(label) ? "" : String.join(" ", label).replace('\t', ' ');
    }
}
