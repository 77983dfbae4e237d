// Call-site ground truth for a Kotlin source tree, from the compiler's K1 front end (Kotlin 2.3).
// Run: java -cp LIB/kotlin-compiler.jar KotlinOracle.java CORPUS_DIR LIB/kotlin-stdlib.jar[:JAR...] > out.jsonl
// Java files in the tree are targets only. Left out: calls that do not type-check or involve an unknown
// type, calls of variables, operators, `expect` and `actual`, and functions that the compiler makes.
import com.intellij.openapi.util.Disposer;
import com.intellij.psi.*;
import java.io.File;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;
import org.jetbrains.kotlin.cli.common.config.ContentRootsKt;
import org.jetbrains.kotlin.cli.common.messages.MessageCollector;
import org.jetbrains.kotlin.cli.jvm.compiler.*;
import org.jetbrains.kotlin.cli.jvm.config.JvmContentRootsKt;
import org.jetbrains.kotlin.config.*;
import org.jetbrains.kotlin.descriptors.*;
import org.jetbrains.kotlin.lexer.KtTokens;
import org.jetbrains.kotlin.psi.*;
import org.jetbrains.kotlin.resolve.*;
import org.jetbrains.kotlin.resolve.calls.model.*;
import org.jetbrains.kotlin.resolve.calls.util.CallUtilKt;
import org.jetbrains.kotlin.resolve.source.PsiSourceElement;
import org.jetbrains.kotlin.types.*;
import org.jetbrains.kotlin.types.error.ErrorUtils;

public class KotlinOracle extends KtTreeVisitorVoid {
    static Path root;
    static BindingContext bindings;

    static String file(PsiElement element) {
        return root.relativize(Path.of(element.getContainingFile().getVirtualFile().getPath())).toString();
    }

    static int line(PsiElement element) {
        return element.getContainingFile().getViewProvider().getDocument().getLineNumber(element.getTextOffset()) + 1;
    }

    static PsiElement source(DeclarationDescriptor descriptor) {
        return descriptor.getOriginal() instanceof DeclarationDescriptorWithSource declared
                && declared.getSource() instanceof PsiSourceElement source ? source.getPsi() : null;
    }

    /** The declarations behind a callee: those that a class inherits, and a constructor's class. */
    static Stream<? extends DeclarationDescriptor> declarations(CallableDescriptor callee) {
        if (callee instanceof ImportedFromObjectCallableDescriptor<?> imported)
            return declarations(imported.getCallableFromObject());
        if (callee instanceof ConstructorDescriptor constructor)
            return Stream.of(constructor, constructor.getConstructedClass(), constructor.getContainingDeclaration());
        if (callee instanceof CallableMemberDescriptor member && !member.getOverriddenDescriptors().isEmpty()
                && member.getKind() != CallableMemberDescriptor.Kind.DECLARATION)
            return member.getOverriddenDescriptors().stream().flatMap(KotlinOracle::declarations);
        return Stream.of(callee);
    }

    static boolean isUnknown(ValueArgument argument) {
        KtExpression value = argument.getArgumentExpression();
        KotlinType type = value == null ? null : bindings.getType(value);
        return type == null || ErrorUtils.INSTANCE.containsErrorType(type) && !(value instanceof KtLambdaExpression);
    }

    /** An unknown type accepts any argument, so such a function wins where it should not. */
    static boolean takesUnknown(CallableDescriptor callee) {
        return Stream.concat(Stream.ofNullable(callee.getExtensionReceiverParameter()), callee.getValueParameters().stream())
                .anyMatch(parameter -> ErrorUtils.INSTANCE.containsErrorType(parameter.getType()));
    }

    static boolean isPerPlatform(CallableDescriptor callee) {
        return declarations(callee).map(KotlinOracle::source)
                .flatMap(psi -> Stream.iterate(psi, one -> one != null && !(one instanceof PsiFile), PsiElement::getParent))
                .anyMatch(psi -> psi instanceof KtDeclaration declared
                        && (declared.hasModifier(KtTokens.EXPECT_KEYWORD) || declared.hasModifier(KtTokens.ACTUAL_KEYWORD)));
    }

    static void emit(KtElement site, KtSimpleNameExpression name) {
        ResolvedCall<?> call = CallUtilKt.getResolvedCall(site, bindings);
        if (name == null || call == null || call instanceof VariableAsFunctionResolvedCall || !call.getStatus().isSuccess()) return;
        CallableDescriptor callee = call.getResultingDescriptor();
        if (ErrorUtils.isError(callee) || call.getCall().getValueArguments().stream().anyMatch(KotlinOracle::isUnknown)) return;
        if (takesUnknown(callee) || isPerPlatform(callee)) return;
        if (callee instanceof CallableMemberDescriptor member && member.getKind() == CallableMemberDescriptor.Kind.SYNTHESIZED) return;
        List<String> to = declarations(callee).map(KotlinOracle::source)
                .filter(psi -> psi != null && !(psi instanceof PsiCompiledElement))
                .map(psi -> "[\"" + file(psi) + "\", " + line(psi) + "]").distinct().toList();
        System.out.printf("{\"file\": \"%s\", \"line\": %d, \"name\": \"%s\", \"to\": %s}%n",
                file(name), line(name), name.getReferencedName(), to);
    }

    @Override public void visitCallExpression(KtCallExpression call) {
        if (call.getCalleeExpression() instanceof KtSimpleNameExpression name) emit(call, name);
        super.visitCallExpression(call);
    }

    @Override public void visitBinaryExpression(KtBinaryExpression infix) {
        if (infix.getOperationReference().getOperationSignTokenType() == null) emit(infix, infix.getOperationReference());
        super.visitBinaryExpression(infix);
    }

    public static void main(String[] args) throws Exception {
        root = Path.of(args[0]).toRealPath();
        CompilerConfiguration settings = new CompilerConfiguration();
        settings.put(CommonConfigurationKeys.MODULE_NAME, "corpus");
        settings.put(CommonConfigurationKeys.MESSAGE_COLLECTOR_KEY, MessageCollector.Companion.getNONE());
        settings.put(JVMConfigurationKeys.JDK_HOME, new File(System.getProperty("java.home")));
        for (Path path : Files.walk(root).sorted().toList())
            if (path.toString().endsWith(".kt")) ContentRootsKt.addKotlinSourceRoot(settings, path.toString());
            else if (path.toString().endsWith(".java")) JvmContentRootsKt.addJavaSourceRoot(settings, path.toFile());
        for (String jar : args[1].split(":")) JvmContentRootsKt.addJvmClasspathRoot(settings, new File(jar));
        KotlinCoreEnvironment compiler = KotlinCoreEnvironment.createForProduction(
                Disposer.newDisposable(), settings, EnvironmentConfigFiles.JVM_CONFIG_FILES);
        bindings = TopDownAnalyzerFacadeForJVM.analyzeFilesWithJavaIntegration(
                compiler.getProject(), compiler.getSourceFiles(), new NoScopeRecordCliBindingTrace(compiler.getProject()),
                settings, compiler::createPackagePartProvider).getBindingContext();
        for (KtFile file : compiler.getSourceFiles()) file.accept(new KotlinOracle());
        System.exit(0);
    }
}
