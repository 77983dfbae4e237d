// Call-site ground truth for a C# source tree, from Roslyn's semantic model (.NET SDK 10).
// Run: dotnet Oracle.dll CORPUS_DIR [SYMBOL ...] > out.jsonl
// Compile it with the SDK's Roslyn/bincore/csc.dll against the runtime's and that folder's
// Microsoft.CodeAnalysis*.dll. The tree is one assembly; calls that do not bind are left out.
using System;
using System.IO;
using System.Linq;
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

var root = Path.GetFullPath(args[0]);
var options = new CSharpParseOptions(LanguageVersion.Preview, preprocessorSymbols: args[1..]);
var trees = Directory.EnumerateFiles(root, "*.cs", SearchOption.AllDirectories).Order()
    .Select(path => CSharpSyntaxTree.ParseText(
        File.ReadAllText(path), options, Path.GetRelativePath(root, path)))
    .ToList();
var runtime = Directory.GetFiles(Path.GetDirectoryName(typeof(object).Assembly.Location), "*.dll")
    .Select(path => MetadataReference.CreateFromFile(path));
var compilation = CSharpCompilation.Create("corpus", trees, runtime,
    new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true));

foreach (var tree in trees)
{
    var model = compilation.GetSemanticModel(tree);
    foreach (var node in tree.GetRoot().DescendantNodes())
    {
        var name = NameOf(node switch
        {
            InvocationExpressionSyntax call => call.Expression,
            ObjectCreationExpressionSyntax creation => creation.Type,
            _ => null,
        });
        if (name is null || model.GetSymbolInfo(node).Symbol is not IMethodSymbol method
            || method.MethodKind == MethodKind.DelegateInvoke) continue;
        ISymbol[] callees = method.MethodKind == MethodKind.Constructor
            ? [method.ContainingType, method]
            : [method.ReducedFrom ?? method, method.PartialImplementationPart ?? method];
        var to = callees.SelectMany(callee => callee.OriginalDefinition.Locations)
            .Where(place => place.IsInSource)
            .Select(place => (place.SourceTree.FilePath, LineOf(place))).Distinct()
            .Select(place => new object[] { place.Item1, place.Item2 });
        var line = LineOf(name.Identifier.GetLocation());
        Console.WriteLine(JsonSerializer.Serialize(
            new { file = tree.FilePath, line, name = name.Identifier.Text, to }));
    }
}

static int LineOf(Location place) => place.GetLineSpan().StartLinePosition.Line + 1;

static SimpleNameSyntax NameOf(SyntaxNode callee) => callee switch
{
    SimpleNameSyntax name => name,
    MemberAccessExpressionSyntax access => access.Name,
    MemberBindingExpressionSyntax binding => binding.Name,
    QualifiedNameSyntax qualified => qualified.Right,
    _ => null,
};
