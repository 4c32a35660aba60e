package org.mailfathom.web;

import jakarta.inject.Inject;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.annotation.WebFilter;
import java.io.IOException;
import org.mailfathom.access.Caller;
import org.mailfathom.access.CallerBinding;
import org.mailfathom.search.Demand;

/** Makes the credential that was let in the caller of the request's thread, and counts the request. */
@WebFilter("/*")
public class CallerFilter implements Filter {

    @Inject
    Demand demand;

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        CallerBinding binding =
                request.getAttribute(Authentication.CREDENTIAL) instanceof Caller caller ? caller.bind() : null;
        if (binding != null) {
            demand.requested();
        }
        try (binding) {
            chain.doFilter(request, response);
        }
    }
}
