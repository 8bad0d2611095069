/* :name=xliffeval :description=Logs each segment's active time and inserted suggestion
 *
 * Belongs in application_startup/ of OmegaT's scripts folder. It appends JSON lines to
 * omegat/xliffeval-log.jsonl in the open project, and sends nothing anywhere.
 * Licence: GPL-3.0-or-later.
 */
import java.awt.KeyboardFocusManager
import java.beans.PropertyChangeListener
import javax.swing.JOptionPane
import javax.swing.SwingUtilities
import javax.swing.event.DocumentListener
import org.omegat.core.Core
import org.omegat.core.CoreEvents
import org.omegat.core.events.IApplicationEventListener
import org.omegat.core.events.IEntryEventListener
import org.omegat.core.events.IProjectEventListener
import org.omegat.util.Log
import org.omegat.util.Preferences

/** The log of one project. Each line stands alone, so a crash costs one visit at most. */
class XliffevalLog {
    static final int VERSION = 1
    def project
    File file

    XliffevalLog(project) {
        this.project = project
        def properties = project.getProjectProperties()
        file = new File(properties.getProjectInternal(), 'xliffeval-log.jsonl')
        // Visits name a segment by its number, which changes when the project's files do.
        def listing = json([
            xliffeval_omegat: VERSION,
            source_lang: properties.getSourceLanguage().toString(),
            target_lang: properties.getTargetLanguage().toString(),
            segments: project.getAllEntries().collect { [it.getKey().file, it.getSrcText()] },
        ])
        String earlier = file.isFile() ? file.getText('UTF-8') : ''
        if (earlier && !earlier.endsWith('\n')) append('')
        int last = earlier.lastIndexOf('{"xliffeval_omegat":')
        if (last < 0 || !earlier.startsWith(listing + '\n', last)) append(listing)
    }

    void append(String line) { file.append(line + '\n', 'UTF-8') }

    // Not every OmegaT ships Groovy's JSON module.
    static String json(value) {
        if (value instanceof Map) {
            def known = value.findAll { it.value != null }
            return '{' + known.collect { json(it.key) + ':' + json(it.value) }.join(',') + '}'
        }
        if (value instanceof List) return '[' + value.collect { json(it) }.join(',') + ']'
        if (!(value instanceof CharSequence)) return String.valueOf((Object) value)
        String text = value.toString().replace('\\', '\\\\').replace('"', '\\"')
        return '"' + text.replaceAll('[\\x00-\\x1f]') { '\\' + 'u' + String.format('%04x', it.codePointAt(0)) } + '"'
    }
}

/** One stay in a segment, and what came into it without being typed. */
class XliffevalVisit {
    /** Pasted text of this share of the source's length is taken for a suggestion. */
    static final double PASTED_SHARE = 0.5
    static final int PASTED_CHARACTERS = 12

    def entry
    Map facts = [:]
    List<String> texts = []
    /** The pane shows the last segment's matches until this one's are found. */
    List stale = new ArrayList(Core.getMatcher().@matches)

    XliffevalVisit(entry, project) {
        this.entry = entry
        def held = project.getTranslationInfo(entry)
        if (held.isTranslated()) {
            facts.held = held.translation
            facts.linked = held.linked?.toString()
        } else {
            facts.held = entry.getSourceTranslation()
        }
        texts << (facts.held ?: '')
    }

    /** Called after every change of the text, and now and then for what the panes show. */
    void look(String text) {
        def offers = offers()
        def rate = offers.findAll { it.origin == 'tm' }*.match.max()
        if (rate) facts.shown_match = Math.max(rate, facts.shown_match ?: 0)
        if (offers.any { it.origin == 'mt' && (it.match == null || it.match >= 100) }) facts.shown_mt = true

        String before = texts.last()
        if (text == null || text == before) return
        int start = 0, end = 0, shorter = Math.min(text.length(), before.length())
        while (start < shorter && text.charAt(start) == before.charAt(start)) start++
        while (start + end < shorter && text.charAt(text.length() - 1 - end) == before.charAt(before.length() - 1 - end)) end++
        String added = text.substring(start, text.length() - end)
        if (added.length() > 1 && text != entry.getSrcText()) {
            def found = offers.findAll { it.text && text.contains(it.text) && !before.contains(it.text) }
            def longest = found*.text*.length().max()
            def inserted = found.find { it.text.length() == longest } ?: (isPasted(added) ? [text: added] : null)
            // Undo and redo bring back what the translator typed.
            if (inserted && (facts.inserted || !texts.contains(text))) facts.inserted = inserted
        }
        texts << text
    }

    boolean isPasted(String added) {
        String source = entry.getSrcText()
        return added.length() >= Math.max(PASTED_CHARACTERS, source.length() * PASTED_SHARE as int) &&
            !source.contains(added) && !texts.any { it.contains(added) }
    }

    /** What the match and MT panes show, the selected match first. */
    List<Map> offers() {
        def matcher = Core.getMatcher()
        def machineFolder = new File(Core.getProject().getProjectProperties().getTMRoot(), 'mt')
        def offers = []
        for (match in ([matcher.getActiveMatch()] + matcher.@matches).findAll()) {
            if (stale.any { it.is(match) }) continue
            def memory = match.projs && match.projs[0] ? new File(match.projs[0]) : null
            boolean isMachine = memory != null && memory.absolutePath.startsWith(machineFolder.absolutePath + File.separator)
            def scores = match.scores[0]
            int rate = match.source == entry.getSrcText() ? 100 : [scores.score, scores.scoreNoStem, scores.adjustedScore, 99].min()
            def variants = [match.translation]
            if (Preferences.isPreference('wf_convertNumbers')) {
                variants << matcher.substituteNumbers(entry.getSrcText(), match.source, match.translation)
            }
            variants.each { offers << [text: it, origin: isMachine ? 'mt' : 'tm', match: rate, name: memory?.name] }
        }
        def pane = Core.getMachineTranslatePane()
        def shown = pane.@displayed
        if (shown instanceof String) {
            // OmegaT 3 keeps the text alone, and writes the engine's name below it.
            def name = pane.getText().readLines().find { it.startsWith('<') && it.endsWith('>') }
            shown = [[result: shown, translatorName: name?.substring(1, name.length() - 1)]]
        }
        [shown].flatten().findAll().each { offers << [text: it.result, origin: 'mt', name: it.translatorName] }
        return offers
    }
}

/** Runs the clock while a segment is open in a window that has the focus. */
class XliffevalRecorder {
    static final int TICK_MILLISECONDS = 500
    /** A longer gap between two ticks means that the computer slept. */
    static final long SLEEP_NANOSECONDS = 30000000000L

    XliffevalLog log
    XliffevalVisit visit
    boolean focused, failed
    long lastTick, active
    def document
    def changes = { event -> SwingUtilities.invokeLater { guarded { look() } } } as DocumentListener

    void start() {
        def focus = KeyboardFocusManager.getCurrentKeyboardFocusManager()
        focused = focus.getActiveWindow() != null
        focus.addPropertyChangeListener('activeWindow', { event ->
            guarded { focused ? flush() : tick() }
            focused = event.getNewValue() != null
        } as PropertyChangeListener)
        CoreEvents.registerEntryEventListener([
            onNewFile: { name -> },
            onEntryActivated: { entry -> guarded { enter(entry) } },
        ] as IEntryEventListener)
        CoreEvents.registerProjectChangeListener({ type ->
            if (type.toString() == 'CLOSE') guarded { leave(); log = null }
        } as IProjectEventListener)
        CoreEvents.registerApplicationEventListener([
            onApplicationStartup: { -> },
            onApplicationShutdown: { -> guarded { leave() } },
        ] as IApplicationEventListener)
        new javax.swing.Timer(TICK_MILLISECONDS, { event -> guarded { tick(); look() } }).start()
        // A project that was named on the command line may be open already.
        if (Core.getProject().isProjectLoaded()) guarded { enter(Core.getEditor().getCurrentEntry()) }
    }

    void enter(entry) {
        def project = Core.getProject()
        if (entry == null || !project.isProjectLoaded()) return
        // Saving activates the open segment again.
        if (visit != null && visit.entry.is(entry)) {
            flush()
        } else {
            leave()
            if (log == null || !log.project.is(project)) log = new XliffevalLog(project)
            visit = new XliffevalVisit(entry, project)
        }
        document?.removeDocumentListener(changes)
        document = Core.getEditor().@editor.getDocument()
        document.addDocumentListener(changes)
        look()
    }

    void look() {
        def editor = Core.getEditor()
        if (visit != null && Core.getProject().isProjectLoaded() && visit.entry.is(editor.getCurrentEntry())) {
            visit.look(editor.getCurrentTranslation())
        }
    }

    void tick() {
        long now = System.nanoTime()
        if (visit != null && focused && now - lastTick < SLEEP_NANOSECONDS) active += now - lastTick
        lastTick = now
    }

    void flush() {
        tick()
        if (visit == null) return
        def saved = log.project.getTranslationInfo(visit.entry)
        log.append(XliffevalLog.json([
            segment: visit.entry.entryNum(),
            user: Preferences.getPreferenceDefault('team_Author', System.getProperty('user.name')),
            at: System.currentTimeMillis(),
            milliseconds: active.intdiv(1000000),
            target: saved.isTranslated() ? saved.translation : null,
        ] + visit.facts))
        active = 0
    }

    void leave() {
        flush()
        visit = null
    }

    /** A fault must not stop the translator's work, nor go unnoticed until the job is done. */
    void guarded(Closure step) {
        try {
            step()
        } catch (Exception fault) {
            if (failed) return
            failed = true
            Log.log(fault)
            SwingUtilities.invokeLater {
                JOptionPane.showMessageDialog(null, "xliffeval cannot record editing times:\n" + fault)
            }
        }
    }
}

SwingUtilities.invokeLater { new XliffevalRecorder().start() }
