package org.mailfathom.platform.cli.main;

import com.google.common.collect.ImmutableList;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.logging.LogManager;
import org.mailfathom.platform.cli.CommandException;
import org.mailfathom.platform.cli.CommandProvider;
import org.mailfathom.platform.cli.admin.AuditCommand;
import org.mailfathom.platform.cli.admin.EmbeddingCommand;
import org.mailfathom.platform.cli.admin.GrantsCommand;
import org.mailfathom.platform.cli.admin.JobsCommand;
import org.mailfathom.platform.cli.admin.MemberCommand;
import org.mailfathom.platform.cli.admin.OAuthConnectionsCommand;
import org.mailfathom.platform.cli.admin.StatusCommand;
import org.mailfathom.platform.cli.admin.WebhookCommand;
import org.mailfathom.platform.cli.backup.BackupCommand;
import org.mailfathom.platform.cli.backup.RestoreCommand;
import org.mailfathom.platform.cli.backup.S3Command;
import org.mailfathom.platform.cli.client.CallCommand;
import org.mailfathom.platform.cli.client.LoginCommand;
import org.mailfathom.platform.cli.client.LoginProfileCommands;
import org.mailfathom.platform.cli.client.PrintClientSetupCommand;
import org.mailfathom.platform.cli.client.StdioCommand;
import org.mailfathom.platform.cli.demo.DemoCommand;
import org.mailfathom.platform.cli.demo.OptimizeCommand;
import org.mailfathom.platform.cli.encryption.EncryptionCommand;
import org.mailfathom.platform.cli.server.ServeCommand;
import org.mailfathom.platform.cli.setup.AppCommand;
import org.mailfathom.platform.cli.setup.DoctorCommand;
import org.mailfathom.platform.config.ConfigurationException;
import org.mailfathom.platform.core.DiskFullErrors;
import org.mailfathom.platform.core.ProductInfo;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.s3.S3Exception;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** The main class of {@code mfctl}: finds the command, runs it and reports its failure. Results go to standard output; progress and errors go to standard error. */
@Command(
        name = "mfctl",
        description = "Runs and administers a MailFathom server. New here? Try: mfctl demo",
        mixinStandardHelpOptions = true,
        versionProvider = Mfctl.Version.class,
        scope = ScopeType.INHERIT)
public final class Mfctl {
    private static final List<Class<?>> FIRST_COMMANDS = List.of(DemoCommand.class, ServeCommand.class);

    /** The help lists these after the commands of the apps. */
    private static final List<Class<?>> LAST_COMMANDS = List.of(
            AppCommand.class,
            MemberCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            EncryptionCommand.class,
            S3Command.class,
            DoctorCommand.class,
            OptimizeCommand.class,
            PrintClientSetupCommand.class,
            CallCommand.class,
            StdioCommand.class,
            GrantsCommand.class,
            StatusCommand.class,
            JobsCommand.class,
            EmbeddingCommand.class,
            OAuthConnectionsCommand.class,
            WebhookCommand.class,
            AuditCommand.class,
            LoginCommand.class,
            LoginProfileCommands.Logout.class,
            LoginProfileCommands.Listing.class,
            LoginProfileCommands.Switch.class,
            Mfctl.Completion.class,
            HelpCommand.class);

    private Mfctl() {}

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {ProductInfo.NAME + " " + ProductInfo.VERSION};
        }
    }

    @Command(name = "completion", description = "Prints tab completion for bash and zsh: source <(mfctl completion)")
    static final class Completion implements Runnable {
        /** One script serves both. */
        enum Shell {
            BASH,
            ZSH
        }

        @Parameters(arity = "0..1", hidden = true)
        Shell shell = Shell.BASH;

        @Override
        public void run() {
            System.out.println(picocli.AutoComplete.bash("mfctl", commandLine("help")));
        }
    }

    public static void main(String[] arguments) {
        // Libraries have nothing to tell the person at the terminal.
        LogManager.getLogManager().reset();

        System.exit(run(arguments));
    }

    static int run(String... arguments) {
        return commandLine(arguments.length == 0 ? "help" : arguments[0])
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, command, parsed) -> reportFailure(failure))
                .execute(arguments);
    }

    /** Has only the named command, because reading the options of all takes longer than running one. Help and a wrong name get all. */
    private static CommandLine commandLine(String name) {
        List<CommandProvider> apps = ImmutableList.copyOf(ServiceLoader.load(CommandProvider.class));
        List<Class<?>> all = new ArrayList<>(FIRST_COMMANDS);
        apps.forEach(app -> all.addAll(app.commands()));
        all.addAll(LAST_COMMANDS);
        List<Class<?>> named = all.stream()
                .filter(command ->
                        command != HelpCommand.class && nameOf(command).equals(name))
                .toList();
        var mfctl = new CommandLine(new Mfctl());
        for (Class<?> command : named.isEmpty() ? all : named) {
            var subcommand = new CommandLine(command);
            apps.stream()
                    .flatMap(app -> app.subcommands().getOrDefault(nameOf(command), List.of()).stream())
                    .forEach(subcommand::addSubcommand);
            mfctl.addSubcommand(subcommand);
        }
        return mfctl;
    }

    private static String nameOf(Class<?> command) {
        return command.getAnnotation(Command.class).name();
    }

    private static int reportFailure(Exception failure) throws Exception {
        String message = switch (failure) {
            case CommandException known -> known.getMessage();
            case ConfigurationException known -> known.getMessage();
            case Exception any
            when DiskFullErrors.isCauseOf(any) ->
                "The disk is full. Nothing that was stored is lost: free some space, and run this again.";
            case Refusal known -> known.advice();
            case SQLException sql -> "The home's database cannot be used: " + sql.getMessage();
            case S3Exception known -> known.getMessage();
            case Exception any when any.getCause() instanceof S3Exception known -> known.getMessage();
            case AccessDeniedException denied -> "This user may not use " + denied.getFile();
            case IOException io -> io.toString();
            default -> throw failure;
        };
        System.err.println("mfctl: " + message);
        return failure instanceof CommandException known ? known.exitCode() : 1;
    }
}
