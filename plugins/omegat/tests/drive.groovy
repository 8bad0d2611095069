/* Plays a translator in the test's project, and writes down how long each step really took. */
import java.awt.KeyboardFocusManager
import javax.swing.SwingUtilities
import org.omegat.core.Core
import org.omegat.core.CoreEvents
import org.omegat.core.events.IEntryEventListener
import org.omegat.core.events.IProjectEventListener
import org.omegat.gui.exttrans.MachineTranslationInfo
import org.omegat.gui.main.ProjectUICommands

def ui = { Closure step ->
    def result
    SwingUtilities.invokeAndWait { result = step() }
    return result
}
def until = { String what, Closure condition ->
    long deadline = System.currentTimeMillis() + 120000
    while (!ui(condition)) {
        if (System.currentTimeMillis() > deadline) throw new IllegalStateException("Waited for " + what)
        Thread.sleep(20)
    }
    ui { }
}
def hasFocus = { KeyboardFocusManager.getCurrentKeyboardFocusManager().getActiveWindow() != null }

Thread.start {
    def folder = new File(System.getenv('XLIFFEVAL_TEST_FOLDER'))
    try {
        def editor = Core.getEditor(), window = Core.getMainWindow().getApplicationFrame()
        def active = null
        ui {
            CoreEvents.registerEntryEventListener([onNewFile: { }, onEntryActivated: { active = it.entryNum() }] as IEntryEventListener)
            CoreEvents.registerProjectChangeListener({ if (it.toString() == 'CLOSE') active = null } as IProjectEventListener)
        }
        // Each span has an outer and an inner length, as a busy machine blurs its ends.
        def spans = []
        long outerStart, innerStart
        int segment = 0
        def step = { int next, Closure action ->
            long before = System.nanoTime()
            action()
            long after = System.nanoTime()
            if (segment) spans << "[$segment, ${(before - innerStart) / 1e9}, ${(after - outerStart) / 1e9}]"
            segment = next
            outerStart = before
            innerStart = after
        }
        def go = { int number ->
            step(number) {
                ui { editor.gotoEntry(number) }
                until('a segment') { active == number }
            }
            Thread.sleep(700)
        }
        def type = { String text -> text.each { character -> ui { editor.insertText(character) } } }
        def focus = {
            until('the focus') { window.toFront(); window.requestFocus(); hasFocus() }
        }
        def open = { int number ->
            step(number) {
                ui { ProjectUICommands.projectOpen(new File(folder, 'project')) }
                until('the project') { active == number }
            }
        }
        def close = {
            step(0) {
                ui { ProjectUICommands.projectClose() }
                until('the closing') { active == null }
            }
        }
        until('the window') { window.isShowing() }
        focus()
        open(1)

        // 1: from scratch, with a save and a long break in another program.
        Thread.sleep(700)
        type('Zuerst "alles" ')
        ui { editor.commitAndLeave() }
        Core.getProject().saveProject(true)
        step(0) {
            [System.getenv('XLIFFEVAL_TEST_PYTHON'), new File(folder, 'take_focus.py').path].execute().waitFor()
            until('the loss of focus') { !hasFocus() }
        }
        Thread.sleep(3000)
        step(1, focus)
        type('pr\u00fcfen.')

        // 2: MT from tm/mt, which OmegaT inserts by itself.
        go(2)
        until('the inserted MT') { editor.getCurrentTranslation() }
        type(' Danke.')

        // 3: a fuzzy match, inserted by the translator.
        go(3)
        until('the match') { Core.getMatcher().getActiveMatch()?.source?.contains('warranty') }
        ui { Core.getMainWindow().doRecycleTrans() }
        ui { editor.replaceEditText(editor.getCurrentTranslation().replace('zwei', 'drei')) }

        // 4: an engine's answer, put into the MT pane without any network.
        go(4)
        ui {
            def pane = Core.getMachineTranslatePane()
            pane.setFoundResult(editor.getCurrentEntry(), new MachineTranslationInfo('Engine X', 'Frost bricht das Haus.'))
            editor.replaceEditText(pane.getDisplayedTranslation())
        }

        // 5 repeats 1, and is not visited. 6 is pasted from elsewhere. 8 stays untranslated.
        go(6)
        ui { editor.insertText('Von anderswo eingesetzt.') }

        // 7: from scratch, straight after a segment whose match may still be in the pane.
        go(3)
        go(7)
        type('Kinder <b0>fernhalten</b0>.')
        go(2)
        close()
        Thread.sleep(3000)
        open(2)
        Thread.sleep(700)
        Core.getProject().compileProject('.*')
        close()
        new File(folder, 'spans.json').write('[' + spans.join(', ') + ']')
    } catch (Throwable fault) {
        org.codehaus.groovy.runtime.StackTraceUtils.deepSanitize(fault).printStackTrace()
    } finally {
        Runtime.getRuntime().halt(0)
    }
}
